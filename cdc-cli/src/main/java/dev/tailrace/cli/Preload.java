package dev.tailrace.cli;

import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;

/** Loads the classes that a run needs. The launcher runs this once per build, and has the JVM archive them. */
public final class Preload {
    private static final List<String> PACKAGES = List.of(
            "dev/tailrace/", "org/postgresql/", "com/fasterxml/jackson/core/", "org/slf4j/", "picocli/CommandLine");

    private Preload() {}

    public static void main(String[] args) throws IOException {
        for (String path : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            try (JarFile jar = new JarFile(path)) {
                jar.stream()
                        .map(JarEntry::getName)
                        .filter(name ->
                                name.endsWith(".class") && PACKAGES.stream().anyMatch(name::startsWith))
                        .forEach(Preload::load);
            }
        }
        Main.main(new String[] {"sync", "--help"});
    }

    private static void load(String file) {
        try {
            Class.forName(
                    file.substring(0, file.lastIndexOf('.')).replace('/', '.'), false, Preload.class.getClassLoader());
        } catch (ClassNotFoundException | LinkageError optional) {
            // It needs a library that the command line does not use.
        }
    }
}
