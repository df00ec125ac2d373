package dev.sluice.control.tokens;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Base64;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.CharRange;
import net.jqwik.api.constraints.IntRange;

class CookieCipherTest {
    private final CookieCipher cipher = new CookieCipher(new byte[32]);

    @Property(seed = "1", tries = 200)
    void decryptsOnlyWithSameKey(@ForAll @CharRange(from = ' ', to = 'ÿ') String text) {
        byte[] otherKey = new byte[32];
        otherKey[31] = 1;

        assertThat(cipher.decrypt(cipher.encrypt(text))).contains(text);
        assertThat(cipher.encrypt(text)).isNotEqualTo(cipher.encrypt(text));
        assertThat(new CookieCipher(otherKey).decrypt(cipher.encrypt(text))).isEmpty();
    }

    @Property(seed = "1", tries = 200)
    void rejectsCiphertextWithFlippedBit(@ForAll @IntRange(max = 10_000) int bit) {
        byte[] bytes = Base64.getUrlDecoder().decode(cipher.encrypt("a ticket"));
        bytes[bit / 8 % bytes.length] ^= (byte) (1 << (bit % 8));

        assertThat(cipher.decrypt(Base64.getUrlEncoder().encodeToString(bytes))).isEmpty();
    }

    @Property(seed = "1", tries = 200)
    void returnsEmptyForArbitraryInput(@ForAll String text, @ForAll byte[] bytes) {
        assertThat(cipher.decrypt(text)).isEmpty();
        assertThat(cipher.decrypt(Base64.getUrlEncoder().encodeToString(bytes))).isEmpty();
    }
}
