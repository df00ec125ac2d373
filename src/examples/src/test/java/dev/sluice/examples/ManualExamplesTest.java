package dev.sluice.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compiles each Java block in the README and the manual as a source file of its own, with no imports added. */
class ManualExamplesTest {
    private static final Path CHECKOUT = Path.of(System.getProperty("sluice.checkout"));
    private static final Pattern JAVA_BLOCK = Pattern.compile("(?s)```java\\n(.*?)```");

    @TempDir
    Path outputDirectory;

    @Test
    void everyJavaExampleCompiles() throws IOException {
        List<String> sourceFiles = new ArrayList<>();
        for (Path page : listPages()) {
            sourceFiles.addAll(extractExamples(page));
        }
        List<String> options =
                List.of("-proc:none", "-cp", System.getProperty("java.class.path"), "-d", outputDirectory.toString());
        ByteArrayOutputStream diagnostics = new ByteArrayOutputStream();

        int exitCode = ToolProvider.getSystemJavaCompiler()
                .run(
                        null,
                        diagnostics,
                        diagnostics,
                        Stream.concat(options.stream(), sourceFiles.stream()).toArray(String[]::new));

        assertThat(sourceFiles).isNotEmpty();
        assertThat(exitCode).as(diagnostics.toString(StandardCharsets.UTF_8)).isZero();
    }

    private static List<Path> listPages() throws IOException {
        try (Stream<Path> files = Files.list(CHECKOUT.resolve("docs"))) {
            return Stream.concat(Stream.of(CHECKOUT.resolve("README.md")), files)
                    .filter(file -> file.toString().endsWith(".md"))
                    .toList();
        }
    }

    /** Writes each example to a file named after its page and position, such as {@code sdk_md_2.java}. */
    private List<String> extractExamples(Path page) throws IOException {
        String prefix = page.getFileName().toString().replaceAll("\\W", "_");
        List<String> sourceFiles = new ArrayList<>();
        Matcher block = JAVA_BLOCK.matcher(Files.readString(page));
        while (block.find()) {
            Path file = outputDirectory.resolve(prefix + "_" + (sourceFiles.size() + 1) + ".java");
            sourceFiles.add(Files.writeString(file, block.group(1)).toString());
        }
        return sourceFiles;
    }
}
