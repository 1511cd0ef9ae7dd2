package com.example.shop;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RepositoryTest {
    @Test
    void holdsTheLibrariesAndNoModuleOfTests() {
        List<String> published = new ArrayList<>(libraries());
        published.addAll(List.of("tailrace", "cdc-bom", "cdc-cli"));
        assertThat(Release.GROUP.toFile().list()).containsExactlyInAnyOrderElementsOf(published);
    }

    @Test
    void nothingOfOursCameFromAnotherRepository() throws IOException {
        try (Stream<Path> files = Files.walk(Release.GROUP)) {
            // Maven notes each file as name>repository=, with no repository for one that was installed.
            for (Path origins :
                    files.filter(file -> file.endsWith("_remote.repositories")).toList()) {
                assertThat(origins).content().doesNotContainPattern(">[^=]");
            }
        }
    }

    @Test
    void theBomHasTheVersionsOfOurLibrariesAndNoOthers() throws IOException {
        String bom = Files.readString(Release.file("cdc-bom", ".pom")).replaceAll("\\s", "");
        assertThat(bom).doesNotContain("<parent>", "<profiles>").containsOnlyOnce("<dependencies>");
        assertThat(Pattern.compile("<dependency>(.*?)</dependency>")
                        .matcher(bom)
                        .results()
                        .map(entry -> entry.group(1)))
                .containsExactlyInAnyOrderElementsOf(libraries().stream()
                        .map(library ->
                                "<groupId>dev.tailrace</groupId><artifactId>%s</artifactId><version>%s</version>"
                                        .formatted(library, "${project.version}"))
                        .toList());
    }

    @Test
    void coreWithPostgresBringsAtMostTenJarsAndSixMegabytes() throws IOException {
        List<Path> jars = Release.jarsOf("smallest");
        long bytes = jars.stream().mapToLong(jar -> jar.toFile().length()).sum();
        System.out.println("cdc-core with cdc-postgres brings " + jars.size() + " jars and " + bytes + " bytes.");

        assertThat(jars)
                .contains(Release.file("cdc-core", ".jar"), Release.file("cdc-postgres", ".jar"))
                .hasSizeLessThanOrEqualTo(10);
        assertThat(bytes).as("the bytes of %s", jars).isLessThanOrEqualTo(6_000_000);
    }

    @Test
    void eachLibraryHasItsModuleNameAndSharesNoPackage() {
        Release.LIBRARIES.forEach(
                (library, name) -> assertThat(module(library).name()).isEqualTo(name));
        assertThat(libraries().stream().flatMap(library -> module(library).packages().stream()))
                .doesNotHaveDuplicates()
                .allMatch(name -> name.startsWith("dev.tailrace"));
    }

    @ParameterizedTest
    @MethodSource("libraries")
    void sourcesHaveEveryPackageAndJavadocOnlyThePublicOnes(String library) throws IOException {
        Set<String> packages = module(library).packages();
        assertThat(packagesWith(".java", Release.file(library, "-sources.jar"))).containsAll(packages);
        assertThat(packagesWith("/package-summary.html", Release.file(library, "-javadoc.jar")))
                .isNotEmpty()
                .hasSameElementsAs(packages.stream()
                        .filter(name -> !name.contains(".internal"))
                        .toList());
    }

    static Set<String> libraries() {
        return Release.LIBRARIES.keySet();
    }

    private static ModuleDescriptor module(String library) {
        return ModuleFinder.of(Release.file(library, ".jar"))
                .findAll()
                .iterator()
                .next()
                .descriptor();
    }

    private static List<String> packagesWith(String ending, Path jar) throws IOException {
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            return zip.stream()
                    .map(ZipEntry::getName)
                    .filter(name -> name.endsWith(ending))
                    .map(name -> name.substring(0, name.lastIndexOf('/')).replace('/', '.'))
                    .toList();
        }
    }
}
