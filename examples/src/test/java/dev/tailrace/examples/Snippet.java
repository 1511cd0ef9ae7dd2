package dev.tailrace.examples;

import static java.util.stream.Collectors.joining;

import com.sun.source.util.JavacTask;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/** A Java block of a Markdown page: whole classes, or statements that may use the names in {@link #METHOD}. */
record Snippet(String place, String code) {
    private static final JavaCompiler JAVAC = ToolProvider.getSystemJavaCompiler();

    /** Shared, since opening the class path's jars takes longer than compiling a block. */
    private static final JavaFileManager FILES = JAVAC.getStandardFileManager(null, null, null);

    private static final Pattern BLOCK = Pattern.compile("(?ms)^( *)```java *\\n(.*?)^ *```");
    private static final Pattern IMPORT = Pattern.compile("(?m)^import .*;$");
    private static final List<String> JDK_PACKAGES = List.of(
            "java.io",
            "java.math",
            "java.nio.file",
            "java.sql",
            "java.time",
            "java.util",
            "java.util.concurrent",
            "java.util.concurrent.atomic",
            "java.util.function",
            "java.util.stream",
            "javax.sql");
    // They are fields, so that a block can declare its own of the same name.
    private static final String METHOD = """
            class Statements {
                String url;
                DataSource dataSource;
                Source source;
                TableSchema schema;

                void run() throws Exception {
            """;

    static List<Snippet> in(Path page) throws IOException {
        String text = Files.readString(page);
        return BLOCK.matcher(text)
                .results()
                .map(block -> new Snippet(
                        page.getFileName() + ":"
                                + text.substring(0, block.start(2)).lines().count(),
                        block.group(2).indent(-block.group(1).length())))
                .toList();
    }

    List<String> compileErrors(Path classes) throws IOException {
        String source;
        if (errors(code, classes, false).isEmpty()) {
            source = code.stripLeading().startsWith("package ") ? code : imports() + code;
        } else {
            String own =
                    IMPORT.matcher(code).results().map(line -> line.group()).collect(joining("\n"));
            source = imports() + own + METHOD + IMPORT.matcher(code).replaceAll("") + "\n}}";
        }
        return errors(source, classes, true);
    }

    @Override
    public String toString() {
        return place;
    }

    private static List<String> errors(String source, Path classes, boolean beyondSyntax) throws IOException {
        var diagnostics = new DiagnosticCollector<JavaFileObject>();
        var options = List.of(
                "--release",
                "17",
                "-proc:none",
                "-d",
                classes.toString(),
                "-cp",
                System.getProperty("java.class.path"));
        var task = (JavacTask) JAVAC.getTask(null, FILES, diagnostics, options, null, List.of(new Text(source)));
        if (beyondSyntax) {
            task.analyze();
        } else {
            task.parse();
        }
        return diagnostics.getDiagnostics().stream()
                .filter(diagnostic -> diagnostic.getKind() == Diagnostic.Kind.ERROR)
                .map(Object::toString)
                .toList();
    }

    /** The JDK's common packages, and the public ones of every module that this one depends on. */
    private static String imports() throws IOException {
        List<String> packages = new ArrayList<>(JDK_PACKAGES);
        packages.add("dev.tailrace");
        try (Stream<Path> modules = Files.list(Path.of(".."))) {
            modules.map(module -> module.getFileName().toString())
                    .filter(module -> module.startsWith("cdc-"))
                    .map(module -> "dev/tailrace/" + module.substring("cdc-".length()))
                    .filter(folder -> Snippet.class.getClassLoader().getResource(folder) != null)
                    .forEach(folder -> packages.add(folder.replace('/', '.')));
        }
        return packages.stream().map(name -> "import " + name + ".*;").collect(joining("", "", "\n"));
    }

    private static final class Text extends SimpleJavaFileObject {
        private final String source;

        Text(String source) {
            super(URI.create("string:///Snippet.java"), Kind.SOURCE);
            this.source = source;
        }

        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) {
            return source;
        }

        @Override
        public boolean isNameCompatible(String simpleName, Kind kind) {
            return !simpleName.endsWith("-info");
        }
    }
}
