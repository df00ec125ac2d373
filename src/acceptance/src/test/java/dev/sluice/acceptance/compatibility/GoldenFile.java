package dev.sluice.acceptance.compatibility;

import java.util.ArrayList;
import java.util.List;

/**
 * Parses a golden file: a list of steps, each followed by its expected output.
 *
 * <p>A line that starts with {@code "> "} is a step for {@link StepRunner}. The lines up to the next step are the HTTP
 * status, if there is one, and the {@link JsonShape} of the result. Blank lines and lines that start with {@code #} are
 * ignored.
 */
final class GoldenFile {
    private static final String STEP_PREFIX = "> ";

    record Step(String text, List<String> expectedLines) {}

    private GoldenFile() {}

    static List<Step> readSteps(String fileName) {
        List<Step> steps = new ArrayList<>();
        for (String line : ReleaseFixture.readFile(fileName).lines().toList()) {
            if (line.startsWith(STEP_PREFIX)) {
                steps.add(new Step(line.substring(STEP_PREFIX.length()), new ArrayList<>()));
            } else if (!line.isBlank() && !line.startsWith("#")) {
                steps.getLast().expectedLines().add(line);
            }
        }
        return steps;
    }
}
