package dev.sluice.acceptance.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Compares the libraries' documented types with {@code library-api.txt}, which holds their {@code javap} signatures in
 * release 0.1.0. A type may gain members, but not abstract methods. No signature may change or disappear.
 */
class LibraryApiTest {
    private static final ToolProvider JAVAP = ToolProvider.findFirst("javap").orElseThrow();

    static Stream<Named<List<String>>> readBaseline() {
        return Stream.of(ReleaseFixture.readFile("library-api.txt").split("\n\n"))
                .map(block ->
                        block.lines().filter(line -> !line.startsWith("#")).toList())
                .filter(signatures -> !signatures.isEmpty())
                .map(signatures -> Named.of(parseClassName(signatures.getFirst()), signatures));
    }

    @ParameterizedTest
    @MethodSource("readBaseline")
    void keepsReleasedSignatures(List<String> expectedSignatures) {
        List<String> actualSignatures = readSignatures(parseClassName(expectedSignatures.getFirst()));

        assertThat(actualSignatures).containsAll(expectedSignatures);
        assertThat(actualSignatures)
                .filteredOn(signature -> signature.contains(" abstract "))
                .as("abstract methods, which users must implement")
                .isSubsetOf(expectedSignatures);
    }

    private static String parseClassName(String declaration) {
        return declaration.replaceFirst(".*?(?:class|interface) ([\\w.$]+).*", "$1");
    }

    private static List<String> readSignatures(String className) {
        StringWriter output = new StringWriter();
        PrintWriter writer = new PrintWriter(output, true);
        JAVAP.run(writer, writer, "-protected", "-cp", System.getProperty("java.class.path"), className);
        // Neither the package java.lang nor the modifier synchronized affects a caller.
        return output.toString()
                .replaceAll("java\\.lang\\.(?=[A-Z])|synchronized | \\{|;", "")
                .lines()
                .toList();
    }
}
