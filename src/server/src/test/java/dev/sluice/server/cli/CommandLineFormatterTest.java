package dev.sluice.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class CommandLineFormatterTest {
    @Test
    void joinsPlainArgumentsWithSpaces() {
        assertThat(CommandLineFormatter.formatArguments(List.of("jobs", "defer", "Mail::Job$1")))
                .isEqualTo("jobs defer Mail::Job$1");
    }

    @Test
    void quotesOnlyTheValueOfAnOption() {
        assertThat(CommandLineFormatter.formatArguments(List.of("--reason=db is slow", "--user=")))
                .isEqualTo("--reason=\"db is slow\" --user=\"\"");
    }

    @Test
    void returnsSingleArgumentUnchanged() {
        assertThat(CommandLineFormatter.formatArguments(List.of("feature list --match \"a b\"")))
                .isEqualTo("feature list --match \"a b\"");
    }

    @Test
    void quotesArgumentThatIsEmptyOrContainsSpacesOrQuotes() {
        assertThat(CommandLineFormatter.formatArguments(List.of("", "a b", "it's", "it’s", "say \"C:\\\"")))
                .isEqualTo("\"\" \"a b\" \"it's\" \"it’s\" \"say \\\"C:\\\\\\\"\"");
    }
}
