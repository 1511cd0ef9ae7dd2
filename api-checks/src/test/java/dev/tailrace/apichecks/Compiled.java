package dev.tailrace.apichecks;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The main classes of the libraries, the command line and the examples, read once for all rules. */
final class Compiled {
    static final List<ProjectModule> MODULES = Stream.concat(
                    ProjectModule.libraries().stream(), Stream.of(ProjectModule.CLI, ProjectModule.EXAMPLES))
            .toList();
    static final JavaClasses CLASSES = read();

    static final DescribedPredicate<JavaClass> INTERNAL =
            DescribedPredicate.describe("are internal", type -> ProjectModule.isInternal(type.getPackageName()));
    static final DescribedPredicate<JavaClass> IN_A_LIBRARY = in(ProjectModule.libraries());

    private Compiled() {}

    static DescribedPredicate<JavaClass> in(Collection<ProjectModule> modules) {
        Set<String> packages =
                modules.stream().flatMap(module -> module.packages().stream()).collect(Collectors.toSet());
        return DescribedPredicate.describe("are in " + modules, type -> packages.contains(type.getPackageName()));
    }

    private static JavaClasses read() {
        // The rules need only the names of others' classes, and reading those would take most of the time.
        ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
        return new ClassFileImporter()
                .importPaths(MODULES.stream().map(ProjectModule::classes).toList());
    }
}
