package dev.tailrace.testkit.internal.process;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The account that a server runs as: our own, or {@code nobody} when we are root, which PostgreSQL refuses. */
final class Account {
    private static final String NOBODY = "nobody";
    // Each must exec the program and not fork it, so that signals reach it.
    private static final List<List<String>> WAYS_TO_SWITCH = List.of(
            List.of("setpriv", "--reuid=" + NOBODY, "--regid=65534", "--clear-groups"),
            List.of("chroot", "--skip-chdir", "--userspec=" + NOBODY + ":65534", "/"),
            List.of("chroot", "-u", NOBODY, "/"),
            List.of("busybox", "su", "-s", "/bin/sh", "-c", "exec \"$0\" \"$@\"", "--", NOBODY));

    private final List<String> prefix;

    private Account(List<String> prefix) {
        this.prefix = prefix;
    }

    /** @param ours a file that this process has just made */
    static Account unprivileged(Path ours) {
        try {
            if (!Files.getAttribute(ours, "unix:uid").equals(0)) {
                return new Account(List.of());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return WAYS_TO_SWITCH.stream()
                .map(Account::new)
                .filter(account ->
                        Programs.output(account.command(List.of("true"))).isPresent())
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("A throwaway server must not run as root, and neither"
                        + " setpriv nor chroot can switch to the user nobody.\nFix: run as another user."));
    }

    List<String> command(List<String> command) {
        return Stream.concat(prefix.stream(), command.stream()).toList();
    }

    void own(Path file) {
        try {
            if (!prefix.isEmpty()) {
                Files.setOwner(
                        file,
                        file.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName(NOBODY));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
