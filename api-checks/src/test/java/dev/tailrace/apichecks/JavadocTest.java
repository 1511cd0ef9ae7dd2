package dev.tailrace.apichecks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.ModifiersTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import javax.lang.model.element.Modifier;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Everything that a user can name has Javadoc. An override inherits its own. */
class JavadocTest {
    @ParameterizedTest
    @MethodSource("dev.tailrace.apichecks.ProjectModule#libraries")
    void thePublicApiIsDocumented(ProjectModule module) throws IOException {
        List<Path> api = module.sourceFiles().stream()
                .filter(file -> !ProjectModule.isInternal(module.packageOf(file)))
                .toList();
        List<String> missing = api.isEmpty() ? List.of() : undocumented(api);

        assertThat(missing)
                .withFailMessage("These have no Javadoc:%n%s", String.join("\n", missing))
                .isEmpty();
    }

    @Test
    void findsEachKindOfGapAndNothingThatIsHidden(@TempDir Path folder) throws IOException {
        Path info = Files.writeString(folder.resolve("package-info.java"), "package sample;");
        Path sample = Files.writeString(folder.resolve("Sample.java"), """
                public class Sample {
                    public int field;
                    protected void hook() {}
                    /** */ public void blank() {}
                    /** Said. */ public void said() {}
                    @Override public String toString() { return ""; }
                    void packaged() {}
                    private static class Hidden { public void method() {} }
                    /** Said. */ public enum Kind { ONE }
                    /** Said. */ public interface Face { void implied(); private void own() {} }
                    /** Said. */ public record Pair(int first) { public Pair {} }
                }
                """);

        assertThat(undocumented(List.of(info, sample)))
                .containsExactlyInAnyOrder(
                        "package sample",
                        "Sample",
                        "Sample's implicit constructor",
                        "Sample.field",
                        "Sample.hook()",
                        "Sample.blank()",
                        "Sample.Kind.ONE",
                        "Sample.Face.implied()",
                        "Sample.Pair.<init>(int first)");
    }

    private static List<String> undocumented(List<Path> sources) throws IOException {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        try (StandardJavaFileManager files = compiler.getStandardFileManager(null, null, UTF_8)) {
            JavacTask task = (JavacTask) compiler.getTask(
                    null, files, null, List.of("-proc:none"), null, files.getJavaFileObjectsFromPaths(sources));
            Gaps gaps = new Gaps(Trees.instance(task), new ArrayList<>());
            task.parse().forEach(gaps::inFile);
            return gaps.found();
        }
    }

    private record Gaps(Trees trees, List<String> found) {
        void inFile(CompilationUnitTree file) {
            TreePath root = new TreePath(file);
            if (file.getSourceFile().getName().endsWith("package-info.java")) {
                require(new TreePath(root, file.getPackage()), "package " + file.getPackageName());
            }
            file.getTypeDecls().forEach(type -> inMember(new TreePath(root, type), "", false));
        }

        private void inMember(TreePath path, String owner, boolean ofInterface) {
            if (path.getLeaf() instanceof ClassTree type && isVisible(type.getModifiers(), ofInterface)) {
                inType(path, type, owner + type.getSimpleName());
            } else if (path.getLeaf() instanceof VariableTree field && isVisible(field.getModifiers(), ofInterface)) {
                require(path, owner + field.getName());
            } else if (path.getLeaf() instanceof MethodTree method
                    && isVisible(method.getModifiers(), ofInterface)
                    && !overrides(method)) {
                require(path, owner + method.getName() + "(" + method.getParameters() + ")");
            }
        }

        private void inType(TreePath path, ClassTree type, String name) {
            require(path, name);
            if (type.getKind() == Tree.Kind.CLASS && type.getMembers().stream().noneMatch(Gaps::isConstructor)) {
                found.add(name + "'s implicit constructor");
            }
            boolean isInterface = type.getKind() == Tree.Kind.INTERFACE || type.getKind() == Tree.Kind.ANNOTATION_TYPE;
            type.getMembers().forEach(member -> inMember(new TreePath(path, member), name + ".", isInterface));
        }

        private void require(TreePath path, String name) {
            String comment = trees.getDocComment(path);
            if (comment == null || comment.isBlank()) {
                found.add(name);
            }
        }

        private static boolean isVisible(ModifiersTree modifiers, boolean ofInterface) {
            Set<Modifier> flags = modifiers.getFlags();
            return ofInterface
                    ? !flags.contains(Modifier.PRIVATE)
                    : flags.contains(Modifier.PUBLIC) || flags.contains(Modifier.PROTECTED);
        }

        private static boolean overrides(MethodTree method) {
            return method.getModifiers().getAnnotations().stream()
                    .anyMatch(annotation ->
                            annotation.getAnnotationType().toString().equals("Override"));
        }

        private static boolean isConstructor(Tree member) {
            return member instanceof MethodTree method && method.getName().contentEquals("<init>");
        }
    }
}
