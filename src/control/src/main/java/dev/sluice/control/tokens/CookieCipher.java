package dev.sluice.control.tokens;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.Optional;
import javax.crypto.BadPaddingException;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** Encrypts and authenticates cookie values with AES-GCM. */
final class CookieCipher {
    private static final int NONCE_BYTES = 12;
    private static final int TAG_BYTES = 16;

    private final SecureRandom random = new SecureRandom();
    private final SecretKeySpec key;

    CookieCipher(byte[] key) {
        this.key = new SecretKeySpec(key, "AES");
    }

    String encrypt(String plaintext) {
        byte[] nonce = new byte[NONCE_BYTES];
        random.nextBytes(nonce);
        try {
            byte[] ciphertext = createCipher(Cipher.ENCRYPT_MODE, nonce).doFinal(plaintext.getBytes(UTF_8));
            return Base64.getUrlEncoder().withoutPadding().encodeToString(Bytes.concat(nonce, ciphertext));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Returns the plaintext, or empty if {@code ciphertext} is malformed, modified or encrypted with another key. */
    Optional<String> decrypt(String ciphertext) {
        try {
            byte[] bytes = Base64.getUrlDecoder().decode(ciphertext);
            if (bytes.length < NONCE_BYTES + TAG_BYTES) {
                return Optional.empty();
            }
            byte[] plaintext =
                    createCipher(Cipher.DECRYPT_MODE, bytes).doFinal(bytes, NONCE_BYTES, bytes.length - NONCE_BYTES);
            return Optional.of(new String(plaintext, UTF_8));
        } catch (IllegalArgumentException | BadPaddingException _) {
            return Optional.empty();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private Cipher createCipher(int mode, byte[] noncePrefixedBytes) throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(mode, key, new GCMParameterSpec(Byte.SIZE * TAG_BYTES, noncePrefixedBytes, 0, NONCE_BYTES));
        return cipher;
    }
}
