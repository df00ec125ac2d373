package dev.sluice.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.CRC32;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class ActorHashTest {
    @Test
    void matchesFlipperTestVectors() throws IOException {
        List<String> rows = Files.readAllLines(Path.of("src/test/resources/percentage-vectors.csv"));
        assertThat(rows).hasSize(2121);
        for (String row : rows.subList(1, rows.size())) {
            String[] cells = row.split(",", -1);
            assertThat(new ActorHash(cells[0]).includesActor(cells[1], Double.parseDouble(cells[2])))
                    .as(row)
                    .isEqualTo(Boolean.parseBoolean(cells[3]));
        }
    }

    @Property(seed = "1")
    void matchesJdkCrc32ForAnyText(@ForAll("text") String flag, @ForAll("text") String actor) {
        CRC32 crc = new CRC32();
        crc.update((flag + actor).getBytes(UTF_8));
        long bucket = crc.getValue() % ActorHash.SCALE;

        assertThat(new ActorHash(flag).includesActor(actor, (bucket + 0.5) / 1000))
                .isTrue();
        assertThat(new ActorHash(flag).includesActor(actor, (bucket - 0.5) / 1000))
                .isFalse();
    }

    @Provide
    Arbitrary<String> text() {
        return Arbitraries.of("a", "0f3c9", "Example::SlowWorker", "é", "Ж", "日本", "🚀")
                .list()
                .ofMaxSize(12)
                .map(parts -> String.join("", parts));
    }
}
