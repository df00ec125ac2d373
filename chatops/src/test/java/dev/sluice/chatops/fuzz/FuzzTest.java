package dev.sluice.chatops.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.chatops.grammar.Command;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs Jazzer with a fixed seed and number of inputs. {@code -Dfuzz.runs} and {@code -Dfuzz.seed} override them. */
@Tag("extended")
class FuzzTest {
    private static final String RUNS = System.getProperty("fuzz.runs", "20000");

    @TempDir
    Path tempDirectory;

    @Test
    void commandParserHandlesArbitraryInput() throws Exception {
        runFuzzer(
                CommandFuzzTarget.class,
                "commands",
                CommandFuzzTarget.PARSER.getCommands().stream().map(Command::formatExample));
    }

    @Test
    void selectorParserHandlesArbitraryInput() throws Exception {
        runFuzzer(SelectorFuzzTarget.class, "selectors", Stream.empty());
    }

    private void runFuzzer(Class<?> target, String corpusName, Stream<String> examples) throws Exception {
        Path corpus = Files.createDirectory(tempDirectory.resolve("corpus"));
        Path seedFile =
                Path.of(System.getProperty("sluice.checkout"), "chatops/src/test/resources/fuzz", corpusName + ".txt");
        List<String> seeds =
                Stream.concat(examples, Files.readAllLines(seedFile).stream()).toList();
        for (int i = 0; i < seeds.size(); i++) {
            Files.writeString(corpus.resolve(Integer.toString(i)), seeds.get(i));
        }
        Path log = tempDirectory.resolve("log");
        Process jazzer = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx256m",
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        getClassPathWithoutJunit(),
                        "com.code_intelligence.jazzer.Jazzer",
                        "--target_class=" + target.getName(),
                        "--instrumentation_includes=dev.sluice.**",
                        "-runs=" + RUNS,
                        "-seed=" + System.getProperty("fuzz.seed", "1"),
                        "-max_len=1000",
                        "-timeout=120",
                        "-verbosity=0",
                        "-print_final_stats=1",
                        corpus.toString())
                .directory(tempDirectory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();

        int exitCode = jazzer.waitFor();

        String output = new String(Files.readAllBytes(log), UTF_8);
        assertThat(exitCode).as("%s", output).isZero();
        assertThat(output).contains("number_of_executed_units: " + RUNS);
    }

    /**
     * Returns the class path without JUnit. With JUnit present, Jazzer searches the target class for tests through an
     * API that JUnit 6 rejects.
     */
    private static String getClassPathWithoutJunit() {
        return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .filter(entry -> !new File(entry).getName().startsWith("junit-"))
                .map(entry -> new File(entry).getAbsolutePath())
                .collect(Collectors.joining(File.pathSeparator));
    }
}
