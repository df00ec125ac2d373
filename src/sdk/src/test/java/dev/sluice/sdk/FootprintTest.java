package dev.sluice.sdk;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FootprintTest {

    /** A module that is not packaged yet is measured by its class files, which are larger than its jar. */
    @Test
    void runtimeClassPathIsWithinJarCountAndSizeLimits() throws IOException {
        String dependencies = Files.readString(Path.of("target/runtime-class-path.txt"));
        List<String> parts = List.of(("target/classes" + File.pathSeparator + dependencies).split(File.pathSeparator));
        long bytes = 0;
        for (String part : parts) {
            try (Stream<Path> files = Files.walk(Path.of(part))) {
                bytes += files.filter(Files::isRegularFile)
                        .mapToLong(file -> file.toFile().length())
                        .sum();
            }
        }

        assertThat(parts).hasSizeLessThanOrEqualTo(5).anyMatch(part -> part.contains("gson"));
        assertThat(bytes).isLessThanOrEqualTo(1_500_000);
    }
}
