package dev.tailrace.apichecks;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathConstants;
import javax.xml.xpath.XPathFactory;
import org.w3c.dom.NodeList;

/** A module's folder. Modules are found and not listed, so that a new one is checked from its first commit. */
record ProjectModule(String name) {
    static final ProjectModule CLI = new ProjectModule("cdc-cli");
    static final ProjectModule EXAMPLES = new ProjectModule("examples");
    static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

    /** The published modules that a program can depend on. */
    static List<ProjectModule> libraries() {
        try (Stream<Path> folders = Files.list(ROOT)) {
            return folders.sorted()
                    .map(folder -> new ProjectModule(folder.getFileName().toString()))
                    .filter(module -> module.name.startsWith("cdc-") && !module.equals(CLI))
                    .filter(module -> Files.isDirectory(module.sources()) && module.isPublished())
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static boolean isInternal(String packageName) {
        return packageName.startsWith("dev.tailrace.") && (packageName + ".").contains(".internal.");
    }

    Path pom() {
        return ROOT.resolve(name).resolve("pom.xml");
    }

    Path sources() {
        return ROOT.resolve(name).resolve("src/main/java");
    }

    Path classes() {
        return ROOT.resolve(name).resolve("target/classes");
    }

    List<Path> sourceFiles() {
        try (Stream<Path> files = Files.walk(sources())) {
            return files.filter(file -> file.toString().endsWith(".java"))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Set<String> packages() {
        return sourceFiles().stream().map(this::packageOf).collect(Collectors.toSet());
    }

    /** The artifacts that its own pom asks for, outside the test scope. */
    List<String> dependencies() throws Exception {
        NodeList names = (NodeList) XPathFactory.newDefaultInstance()
                .newXPath()
                .evaluate(
                        "/project/dependencies/dependency[not(scope = 'test')]/artifactId",
                        DocumentBuilderFactory.newDefaultInstance()
                                .newDocumentBuilder()
                                .parse(pom().toFile()),
                        XPathConstants.NODESET);
        return IntStream.range(0, names.getLength())
                .mapToObj(i -> names.item(i).getTextContent())
                .toList();
    }

    String packageOf(Path sourceFile) {
        return sources()
                .relativize(sourceFile.getParent())
                .toString()
                .replace(sourceFile.getFileSystem().getSeparator(), ".");
    }

    private boolean isPublished() {
        try {
            return !Files.readString(pom()).contains("<maven.deploy.skip>true");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public String toString() {
        return name;
    }
}
