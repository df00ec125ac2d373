package dev.sluice.control.storage;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.junit.jupiter.api.Test;

class RecordComponentNamingTest {
    public record Sample(int count, boolean open) {
        public boolean isEmpty() {
            return count == 0;
        }

        public boolean isOpen() {
            return !open;
        }

        public String getLabel() {
            return "label";
        }

        @JsonProperty("doubled")
        public int getDoubledCount() {
            return 2 * count;
        }
    }

    @Test
    void serializesOnlyComponentsAndAnnotatedMethods() {
        assertThat(StoredJson.serialize(new Sample(2, true))).isEqualTo("{\"count\":2,\"open\":true,\"doubled\":4}");
    }
}
