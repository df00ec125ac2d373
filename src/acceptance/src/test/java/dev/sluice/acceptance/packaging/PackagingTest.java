package dev.sluice.acceptance.packaging;

import static dev.sluice.testbed.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.stores.PrivateFiles;
import dev.sluice.testbed.Checkout;
import dev.sluice.testbed.ChildProcess;
import dev.sluice.testbed.PortAllocator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Builds a clone as a new user would, deletes the clone, and then uses the built artifacts. */
@Tag("extended")
class PackagingTest {
    private static final String VERSION = "0.2.0";
    private static final Duration BUILD_TIMEOUT = Duration.ofMinutes(15);

    /** The modules that the server needs in a JRE, which has no compiler. */
    private static final String JRE_MODULES = "java.se,jdk.unsupported,jdk.crypto.ec,jdk.management,jdk.net,jdk.zipfs";

    private static Path directory;
    private static Path repository;

    @BeforeAll
    static void buildAClone() throws IOException {
        directory = Files.createTempDirectory("sluice packaging ").toRealPath();
        repository = createRepositoryWithoutSluice();
        Path clone = cloneWorkingTree();
        runMaven(clone, "-Dquick", "-DskipTests", "-pl", "!src/acceptance,!src/demo", "install");
        runTool("tar", "-xzf", clone.resolve("src/server/target/sluice-" + VERSION + ".tar.gz"), "-C", directory);
        PrivateFiles.deleteTree(clone);
    }

    @AfterAll
    static void deleteTempDirectory() throws IOException {
        PrivateFiles.deleteTree(directory);
    }

    @Test
    void installsSourcesAndJavadocForEachLibrary() throws IOException {
        List<String> libraries = new ArrayList<>(List.of("core", "sdk"));
        listChildren(Checkout.resolve("src/engines")).stream()
                .filter(engine -> Files.exists(engine.resolve("pom.xml")))
                .forEach(engine -> libraries.add(engine.getFileName().toString()));

        for (String library : libraries) {
            assertThat(listJarEntries(library, "sources")).anyMatch(name -> name.endsWith(".java"));
            assertThat(listJarEntries(library, "javadoc"))
                    .anyMatch(name -> name.endsWith("/package-summary.html"))
                    .noneMatch(name -> name.contains("/internal/"));
        }
    }

    @Test
    void runsTheArchiveOnAJreAndControlsAProjectThatUsesTheInstalledSdk() throws IOException {
        Path project = directory.resolve("project");
        runTool("cp", "-R", Checkout.resolve("src/acceptance/src/test/resources/consumer"), project);
        runMaven(project, "compile");
        Path jre = directory.resolve("jre");
        runTool(
                Path.of(System.getProperty("java.home"), "bin", "jlink"),
                "--add-modules",
                JRE_MODULES,
                "--output",
                jre);
        Path launcher = directory.resolve("sluice-" + VERSION + "/sluice");
        int port = PortAllocator.allocatePort();
        Map<String, String> settings = Map.of(
                "JAVA_HOME", jre.toString(),
                "SLUICE_HOME", Checkout.createTempHome().path().toString(),
                "SLUICE_PORT", Integer.toString(port));

        try (ChildProcess server = new ChildProcess(List.of(launcher.toString(), "serve"), settings)) {
            await("the server starts")
                    .until(() -> !server.isAlive() || server.getLog().contains("Sluice is ready"));
            assertThat(server.getLog()).contains("Sluice is ready");
            assertThat(runProcess(settings, launcher, "jobs", "defer", "HeldJob"))
                    .contains("Deferring all HeldJob jobs");

            String token = Files.readString(Path.of(settings.get("SLUICE_HOME"), "admin-token"))
                    .strip();
            String classPath = project.resolve("target/classes") + ":"
                    + Files.readString(project.resolve("target/class-path.txt"));
            assertThat(runProcess(
                            Map.of("SLUICE_TOKEN", token),
                            jre.resolve("bin/java"),
                            "-Duser.home=" + directory,
                            "-cp",
                            classPath,
                            "Worker",
                            "http://127.0.0.1:" + port))
                    .isEqualToIgnoringWhitespace("HeldJob DEFER FreeJob RUN");
        } finally {
            PrivateFiles.deleteTree(Path.of(settings.get("SLUICE_HOME")));
        }
        assertThat(new ChildProcess(List.of(launcher.toString(), "demo"), settings)
                        .awaitExit()
                        .stderr())
                .contains("from a checkout");
    }

    /** Clones the current files, committed or not, so that the test needs no Git history. */
    private static Path cloneWorkingTree() {
        Path origin = directory.resolve("origin.git");
        Path tree = Checkout.resolve(".").normalize();
        runTool("git", "init", "--bare", origin);
        runTool("git", "-C", tree, "--git-dir", origin, "--work-tree", tree, "add", "--all");
        runTool(
                "git",
                "-C",
                tree,
                "--git-dir",
                origin,
                "--work-tree",
                tree,
                "-c",
                "user.name=Test",
                "-c",
                "user.email=test@example.com",
                "commit",
                "--no-gpg-sign",
                "--message=Test");
        runTool("git", "clone", origin.toUri(), directory.resolve("clone"));
        return directory.resolve("clone");
    }

    /**
     * Creates a local Maven repository that links to the default one for every group but {@code dev.sluice}, which
     * avoids downloads.
     */
    private static Path createRepositoryWithoutSluice() throws IOException {
        Path defaultRepository =
                Path.of(System.getProperty("localRepository", System.getProperty("user.home") + "/.m2/repository"));
        Path testRepository = directory.resolve("repository");
        Files.createDirectories(testRepository.resolve("dev"));
        for (Path group : Stream.concat(
                        listChildren(defaultRepository).stream(),
                        listChildren(defaultRepository.resolve("dev")).stream())
                .toList()) {
            if (!group.endsWith("dev") && !group.endsWith("dev/sluice")) {
                Files.createSymbolicLink(testRepository.resolve(defaultRepository.relativize(group)), group);
            }
        }
        return testRepository;
    }

    private static List<Path> listChildren(Path parent) throws IOException {
        try (Stream<Path> children = Files.isDirectory(parent) ? Files.list(parent) : Stream.empty()) {
            return children.toList();
        }
    }

    private static List<String> listJarEntries(String library, String classifier) throws IOException {
        String jar = "dev/sluice/sluice-%1$s/%2$s/sluice-%1$s-%2$s-%3$s.jar".formatted(library, VERSION, classifier);
        try (ZipFile zip = new ZipFile(repository.resolve(jar).toFile())) {
            return zip.stream().map(ZipEntry::getName).toList();
        }
    }

    private static void runMaven(Path project, String... arguments) {
        Stream<String> options = Stream.of(
                "mvn",
                "-B",
                "-q",
                "-Dmaven.repo.local=" + repository,
                "-f",
                project.resolve("pom.xml").toString());
        // Disables the optimizing compiler, which uses more CPU time than it saves in a short build.
        runProcess(
                Map.of("MAVEN_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"),
                Stream.concat(options, Stream.of(arguments)).toArray());
    }

    private static void runTool(Object... command) {
        runProcess(Map.of(), command);
    }

    private static String runProcess(Map<String, String> settings, Object... command) {
        try (ChildProcess child =
                new ChildProcess(Stream.of(command).map(Object::toString).toList(), settings)) {
            await(command[0] + " ends").atMost(BUILD_TIMEOUT).until(() -> !child.isAlive());
            ChildProcess.ExitResult exit = child.awaitExit();
            assertThat(exit.code()).as("%s", exit.stdout() + exit.stderr()).isZero();
            return exit.stdout();
        }
    }
}
