package dev.tailrace.apichecks;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.GeneralCodingRules.ACCESS_STANDARD_STREAMS;
import static dev.tailrace.apichecks.Compiled.CLASSES;
import static dev.tailrace.apichecks.Compiled.INTERNAL;
import static dev.tailrace.apichecks.Compiled.IN_A_LIBRARY;
import static dev.tailrace.apichecks.Compiled.in;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.lang.conditions.ArchConditions;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The rules of docs/architecture.md. */
class ModuleRulesTest {
    private static final String LIBRARIES = "dev.tailrace.apichecks.ProjectModule#libraries";
    private static final Set<String> INTEGRATIONS = Set.of("cdc-kafka-connect", "cdc-spring-boot-starter");
    private static final String BACK_END =
            "slf4j-(simple|jdk14|reload4j|nop)|logback-.*|log4j-(core|slf4j.*)|spring-boot-starter(-logging)?";

    /** So core uses no other module, and a source neither another source nor the merge. */
    @ParameterizedTest
    @MethodSource(LIBRARIES)
    void aLibraryUsesOnlyCoreAndAnIntegrationAlsoDebeziumsFormat(ProjectModule module) {
        List<ProjectModule> allowed = new ArrayList<>(List.of(module, new ProjectModule("cdc-core")));
        if (INTEGRATIONS.contains(module.name())) {
            allowed.add(new ProjectModule("cdc-debezium"));
        }
        noClasses()
                .that(in(List.of(module)))
                .should()
                .dependOnClassesThat(resideInAPackage("dev.tailrace..").and(not(in(allowed))))
                .check(CLASSES);
    }

    @Test
    void theCommandLineAndTheExamplesUseOnlyThePublicApi() {
        noClasses()
                .that(in(List.of(ProjectModule.CLI, ProjectModule.EXAMPLES)))
                .should()
                .dependOnClassesThat(INTERNAL.and(IN_A_LIBRARY))
                .check(CLASSES);
    }

    @Test
    void noPackageIsInTwoModules() {
        assertThat(Compiled.MODULES.stream().flatMap(module -> module.packages().stream()))
                .doesNotHaveDuplicates();
    }

    @Test
    void noLibraryEndsTheProcess() {
        noClasses()
                .that(IN_A_LIBRARY)
                .should()
                .accessTargetWhere(describe(
                        "it ends the process",
                        access -> access.getTarget()
                                .getFullName()
                                .matches("java\\.lang\\.(System|Runtime)\\.(exit|halt)\\(int\\)")))
                .check(CLASSES);
    }

    /** By name, since the JDK's classes are not read and so no exception is known to be a Throwable. */
    @Test
    void noLibraryPrints() {
        noClasses()
                .that(IN_A_LIBRARY)
                .should(ACCESS_STANDARD_STREAMS)
                .orShould()
                .accessTargetWhere(describe(
                        "it prints a stack",
                        access -> access.getTarget().getFullName().matches(".*\\.(printStackTrace|dumpStack)\\(\\)")))
                .check(CLASSES);
    }

    @Test
    void noLibraryCallsALoggingBackEnd() {
        noClasses()
                .that(IN_A_LIBRARY)
                .should()
                .accessClassesThat()
                .resideInAnyPackage(
                        "java.util.logging..",
                        "ch.qos.logback..",
                        "org.apache.log4j..",
                        "org.apache.logging..",
                        "org.slf4j.simple..")
                .check(CLASSES);
    }

    @ParameterizedTest
    @MethodSource(LIBRARIES)
    void noLibraryBringsALoggingBackEnd(ProjectModule module) throws Exception {
        assertThat(module.dependencies()).isNotEmpty().noneMatch(artifact -> artifact.matches(BACK_END));
    }

    @Test
    void packagesAreNamedForTheDomain() {
        noClasses()
                .should()
                .resideInAnyPackage("..util..", "..utils..", "..impl..", "..manager..", "..common..")
                .check(CLASSES);
    }

    @Test
    void everyPackageIsNullMarked() {
        classes()
                .should(ArchConditions.<JavaClass>be(describe(
                        "in a @NullMarked package", type -> type.getPackage().isAnnotatedWith(NullMarked.class))))
                .check(CLASSES);
    }
}
