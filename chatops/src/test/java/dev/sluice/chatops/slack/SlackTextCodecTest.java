package dev.sluice.chatops.slack;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SlackTextCodecTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '→',
            value = {
                "run_jobs_<http://com.acme.Job|com.acme.Job> → run_jobs_com.acme.Job",
                "<https://example.com/a?b=1&amp;c=2> → https://example.com/a?b=1&c=2",
                "<mailto:a@example.com|a@example.com> → a@example.com",
                "<@U012|alice> in <#C012|ops> → @alice in #ops",
                "<!channel> <!subteam^S1|@sre> → @channel @sre"
            })
    void decodesLinksAndMentions(String encoded, String expected) {
        assertThat(SlackTextCodec.decodeText(encoded)).isEqualTo(expected);
    }

    @Property(seed = "1")
    void escapedTextHasNoMarkupAndRoundTrips(@ForAll("generateMarkupStrings") String text) {
        assertThat(SlackTextCodec.escapeText(text)).doesNotContain("<", ">");
        assertThat(SlackTextCodec.decodeText(SlackTextCodec.escapeText(text))).isEqualTo(text);
    }

    @Provide
    Arbitrary<String> generateMarkupStrings() {
        return Arbitraries.of("<", ">", "&", "&lt;", "amp;", "!channel", "|", "@U1")
                .list()
                .map(parts -> String.join("", parts));
    }
}
