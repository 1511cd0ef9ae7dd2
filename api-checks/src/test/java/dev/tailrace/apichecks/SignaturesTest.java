package dev.tailrace.apichecks;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.lang.conditions.ArchConditions.have;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noMembers;
import static dev.tailrace.apichecks.Compiled.CLASSES;
import static dev.tailrace.apichecks.Compiled.INTERNAL;
import static dev.tailrace.apichecks.Compiled.IN_A_LIBRARY;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaCodeUnit;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.JavaType;
import com.tngtech.archunit.core.domain.properties.HasModifiers;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** An internal type that a user can reach from the API could never change again, and a library never be replaced. */
class SignaturesTest {
    /** With {@code Source.connector()}, how a source module hands itself to core. Their Javadoc says so. */
    private static final Set<String> FOR_SOURCE_MODULES = Set.of(
            "dev.tailrace.SourceBuilder.<init>(java.lang.String, dev.tailrace.internal.selection.NameRules)",
            "dev.tailrace.SourceBuilder.options()");

    /** The classes whose job is to meet another library, each with that library's package. */
    private static final Map<String, String> ADAPTERS = Map.of(
            "dev.tailrace.metrics.PipelineMetrics", "io.micrometer.",
            "dev.tailrace.parquet.S3Landing", "software.amazon.awssdk.",
            "dev.tailrace.connect.TailraceSourceConnector", "org.apache.kafka.",
            "dev.tailrace.testkit.SinkContract", "org.junit.");

    @Test
    void noPublicMemberNamesAnInternalType() {
        noMembers()
                .that(describe("are API", (JavaMember member) -> isVisible(member) && isApi(member.getOwner())))
                .and(describe("are not for source modules", member -> !isForSourceModules(member)))
                .should(have(describe(
                        "an internal type in the signature",
                        member -> typesOf(member).anyMatch(INTERNAL))))
                .check(CLASSES);
    }

    @Test
    void noPublicTypeInheritsFromAnInternalOne() {
        noClasses()
                .that(describe("are API", SignaturesTest::isApi))
                .should(have(describe(
                        "an internal supertype", type -> supertypesOf(type).anyMatch(INTERNAL))))
                .check(CLASSES);
    }

    @Test
    void onlyAnAdapterShowsAnotherLibrarysTypes() {
        noClasses()
                .that(describe("are API", SignaturesTest::isApi))
                .should(have(describe("another library's type in a signature", SignaturesTest::showsAnotherLibrary)))
                .check(CLASSES);
    }

    private static boolean showsAnotherLibrary(JavaClass api) {
        String adapted = ADAPTERS.get(api.getName());
        return Stream.concat(
                        supertypesOf(api),
                        api.getMembers().stream()
                                .filter(SignaturesTest::isVisible)
                                .flatMap(SignaturesTest::typesOf))
                .filter(type -> !type.isPrimitive())
                .map(JavaClass::getName)
                .filter(name -> !name.matches("(java|javax\\.sql|dev\\.tailrace)\\..*"))
                .anyMatch(name -> adapted == null || !name.startsWith(adapted));
    }

    private static boolean isApi(JavaClass type) {
        return IN_A_LIBRARY.test(type)
                && !INTERNAL.test(type)
                && isVisible(type)
                && type.getEnclosingClass().map(SignaturesTest::isApi).orElse(true);
    }

    private static boolean isVisible(HasModifiers named) {
        return named.getModifiers().contains(JavaModifier.PUBLIC)
                || named.getModifiers().contains(JavaModifier.PROTECTED);
    }

    private static boolean isForSourceModules(JavaMember member) {
        return FOR_SOURCE_MODULES.contains(member.getFullName())
                || (member.getOwner().isAssignableTo("dev.tailrace.Source")
                        && member.getFullName().endsWith(".connector()"));
    }

    private static Stream<JavaClass> typesOf(JavaMember member) {
        Stream<JavaClass> thrown =
                member instanceof JavaCodeUnit code ? code.getExceptionTypes().stream() : Stream.empty();
        return Stream.concat(member.getAllInvolvedRawTypes().stream(), thrown);
    }

    private static Stream<JavaClass> supertypesOf(JavaClass type) {
        return Stream.<JavaType>concat(type.getSuperclass().stream(), type.getInterfaces().stream())
                .flatMap(parent ->
                        Stream.concat(parent.getAllInvolvedRawTypes().stream(), supertypesOf(parent.toErasure())));
    }
}
