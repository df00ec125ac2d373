package dev.sluice.control.queues.sidekiq;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.control.queues.store.StoredJob;
import dev.sluice.control.storage.StoredJson;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JobPayloadCodecTest {

    @Test
    void parsesOnlyTopLevelFieldsAndUnwrapsWorker() {
        StoredJob job = parseJob("""
                {"args":[{"class":"Inner","meta.user":"nested"}],"class":"Wrapper","wrapped":"MailJob","meta.root_namespace":"acme","meta.id":7}""");

        assertThat(job.worker()).isEqualTo("MailJob");
        assertThat(job.className()).isEqualTo("Wrapper");
        assertThat(job.attributes()).containsExactly("namespace", "acme", "id", "7");
    }

    @ParameterizedTest
    @ValueSource(strings = {"1798896337.24722", "1798896337247", "1798896337", "1.79889633724722e9"})
    void parsesEveryTimestampFormat(String time) {
        assertThat(parseJob("{\"class\":\"W\",\"created_at\":1,\"enqueued_at\":" + time + "}")
                        .sinceMillis())
                .isBetween(1798896337000L, 1798896337999L);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "null",
                "[]",
                "{}",
                "{\"class\":null}",
                "{\"class\":\"W\"",
                "{\"class\":\"W\"} x",
                "\u0004\b{"
            })
    void returnsNullForMalformedPayload(String payload) {
        assertThat(parseJob(payload)).isNull();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"1798896337.24722|1800000000.500", "1798896337247|1800000000500"})
    void retryPreservesTimestampFormat(String before, String after) {
        String job = "{\"class\":\"W\",\"enqueued_at\":%s,\"retry_count\":%d}";

        assertThat(new String(
                        JobPayloadCodec.rewriteForRetry(
                                job.formatted(before, 25).getBytes(UTF_8), 1800000000500L),
                        UTF_8))
                .isEqualTo(job.formatted(after, 24));
    }

    @Property(seed = "1")
    void moveRewritesOnlyQueueField(
            @ForAll("fields") List<String> before,
            @ForAll("fields") List<String> after,
            @ForAll("queues") String from,
            @ForAll("queues") String to) {
        String job = "{" + String.join("", before) + "\"queue\" : %s , " + String.join("", after) + "\"class\":\"W\"}";

        byte[] moved = JobPayloadCodec.rewriteQueue(
                job.formatted(StoredJson.serialize(from)).getBytes(UTF_8), to);

        assertThat(new String(moved, UTF_8)).isEqualTo(job.formatted(StoredJson.serialize(to)));
    }

    @Property(seed = "2")
    void parseResultIsIndependentOfPreviousPayloads(@ForAll("damaged") List<String> jobs) {

        List<StoredJob> inReverseOrder =
                jobs.reversed().stream().map(this::parseJob).toList();

        assertThat(jobs.stream().map(this::parseJob)).containsExactlyElementsOf(inReverseOrder.reversed());
    }

    @Test
    void invalidUnicodeFieldNameDoesNotAffectLaterPayloads() {

        byte[] corrupt = "{\"\u00f7\u00bf\u00bf\u00bf\":1,\"class\":\"W\"}".getBytes(ISO_8859_1);

        assertThat(Stream.of(corrupt, corrupt, "{\"class\":\"W\"}".getBytes(UTF_8)))
                .allSatisfy(job ->
                        assertThat(JobPayloadCodec.parseJob(job, 0).worker()).isEqualTo("W"));
    }

    @Test
    void parsesPayloadsWithSurroundingWhitespaceOrLargerThanBuffer() {
        String large = "{\"args\":[\"" + "x".repeat(700_000) + "\"],\"class\":\"W\"}";

        assertThat(Stream.of(" {\"class\":\"W\"}\n", large, large, large + " ", "{\"class\":\"W\"}"))
                .allSatisfy(job -> assertThat(parseJob(job).worker()).isEqualTo("W"));
    }

    /** Generates complete payloads, their prefixes and suffixes, and payloads with trailing data. */
    @Provide
    Arbitrary<List<String>> damaged() {
        String job = "{\"args\":[1,{\"a\":\"}\"}],\"class\":\"W\",\"meta.user\":\"zoë\",\"enqueued_at\":1798896337.2}";
        Arbitrary<Integer> cut = Arbitraries.integers().between(0, job.length());
        return Arbitraries.oneOf(
                        Arbitraries.of(job, job + " ", job + job, job + "x", "{}", "7"),
                        Arbitraries.of("", "\\u0063lass", "meta.zoë", "\\ud83d", "meta.\\\"", "x".repeat(9_000))
                                .map(name -> "{\"" + name + "\":\"V\"," + job.substring(1)),
                        cut.map(job::substring),
                        cut.map(end -> job.substring(0, end)))
                .list()
                .ofMaxSize(8);
    }

    @Provide
    Arbitrary<List<String>> fields() {
        return Arbitraries.of(
                        "\"args\":[1.0e-07,9007199254740993,{\"queue\":\"x\"}],",
                        "\"meta.user\":\"zoë🚀\\\"\",",
                        "\"created_at\":1798896337.2470,",
                        " \"retry\":true,\n")
                .list()
                .ofMaxSize(4);
    }

    @Provide
    Arbitrary<String> queues() {
        return Arbitraries.of("default", "q", "a \"b\"", "日本");
    }

    private StoredJob parseJob(String payload) {
        return JobPayloadCodec.parseJob(payload.getBytes(UTF_8), 0);
    }
}
