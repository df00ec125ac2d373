package dev.sluice.acceptance;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.sluice.testbed.Checkout;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

class ArchitectureTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .importPaths(Stream.of(
                            "src/core", "src/sdk", "src/engines", "src/control", "src/stores", "chatops", "src/server")
                    .flatMap(ArchitectureTest::findClassDirectories)
                    .toList());

    /** The packages of the control module, lowest layer first. */
    private static final List<String> CONTROL_LAYERS = Stream.of(
                    "common",
                    "storage",
                    "auth",
                    "model",
                    "formatting",
                    "audit",
                    "tokens",
                    "outbox",
                    "rules",
                    "queues",
                    "history",
                    "fleet",
                    "changes",
                    "controls",
                    "limits",
                    "archive",
                    "diagnosis",
                    "alerts",
                    "diversion")
            .map(name -> "dev.sluice.control." + name + "..")
            .toList();

    @Test
    void modulesDependInOneDirection() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .layer("server")
                .definedBy("dev.sluice.server..")
                .layer("chatops")
                .definedBy("dev.sluice.chatops..")
                .layer("control")
                .definedBy("dev.sluice.control..")
                .layer("core")
                .definedBy("dev.sluice.core..")
                .layer("sdk")
                .definedBy("dev.sluice.sdk..")
                .layer("engines")
                .definedBy("dev.sluice.engines..")
                .whereLayer("server")
                .mayNotBeAccessedByAnyLayer()
                .whereLayer("chatops")
                .mayOnlyBeAccessedByLayers("server")
                .whereLayer("control")
                .mayOnlyBeAccessedByLayers("server", "chatops")
                .whereLayer("sdk")
                .mayOnlyBeAccessedByLayers("engines")
                .whereLayer("engines")
                .mayNotBeAccessedByAnyLayer()
                .check(PRODUCT);
    }

    @Test
    void packagesAreFreeOfCycles() {
        slices().matching("dev.sluice.(**)").should().beFreeOfCycles().check(PRODUCT);
    }

    @Test
    void everyControlClassBelongsToALayer() {
        classes()
                .that()
                .resideInAPackage("dev.sluice.control..")
                .and()
                .doNotHaveSimpleName("package-info")
                .should()
                .resideInAnyPackage(CONTROL_LAYERS.toArray(String[]::new))
                .check(PRODUCT);
    }

    @ParameterizedTest
    @FieldSource("CONTROL_LAYERS")
    void controlLayerImportsNoHigherLayer(String layer) {
        List<String> higherLayers = CONTROL_LAYERS.subList(CONTROL_LAYERS.indexOf(layer) + 1, CONTROL_LAYERS.size());
        noClasses()
                .that()
                .resideInAPackage(layer)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(higherLayers.toArray(String[]::new))
                .check(PRODUCT);
    }

    @Test
    void modelContainsNoServices() {
        noClasses()
                .that()
                .resideInAPackage("dev.sluice.control.model..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("jakarta.inject..", "jakarta.enterprise..", "jakarta.persistence..", "io.quarkus..")
                .check(PRODUCT);
    }

    @Test
    void coreUsesNoFrameworkAndNoIo() {
        classes()
                .that()
                .resideInAPackage("dev.sluice.core..")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage("dev.sluice.core..", "java.lang..", "java.util..", "org.jspecify..", "")
                .check(PRODUCT);
    }

    @Test
    void commandsAndResourcesDoNotAccessStorage() {
        noClasses()
                .that()
                .resideInAnyPackage(
                        "dev.sluice.chatops..",
                        "dev.sluice.server.api..",
                        "dev.sluice.server.console..",
                        "dev.sluice.server.gitlab..",
                        "dev.sluice.server.ofrep..",
                        "dev.sluice.server.workers..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("jakarta.persistence..", "java.sql..", "io.quarkus.hibernate..", "..redis..")
                .check(PRODUCT);
    }

    private static Stream<Path> findClassDirectories(String module) {
        try (Stream<Path> paths =
                Files.find(Checkout.resolve(module), 3, (path, _) -> path.endsWith("target/classes"))) {
            return paths.toList().stream();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
