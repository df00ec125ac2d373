package dev.sluice.chatops.slack;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.sluice.control.common.ErrorCode;
import dev.sluice.control.common.RequestRejectedException;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Verifies the signature of a Slack request. Bolt's verifier is not used, because it hashes decoded text, accepts a
 * future timestamp and does not compare in constant time.
 */
final class SlackSignatureVerifier {
    private static final long TOLERANCE_SECONDS = Duration.ofMinutes(5).toSeconds();

    private SlackSignatureVerifier() {}

    static void verifySignature(
            String secret, @Nullable String timestamp, @Nullable String signature, byte[] body, Instant now) {
        if (timestamp == null || signature == null || !timestamp.matches("\\d{1,12}")) {
            throw createAuthenticationError("The request lacks Slack's signature or timestamp.");
        }
        if (Math.abs(now.getEpochSecond() - Long.parseLong(timestamp)) > TOLERANCE_SECONDS) {
            throw createAuthenticationError(
                    "The request's timestamp is more than five minutes from the server's clock.");
        }
        String expected = "v0="
                + Hashing.hmacSha256(secret.getBytes(UTF_8))
                        .newHasher()
                        .putString("v0:" + timestamp + ":", UTF_8)
                        .putBytes(body)
                        .hash();
        if (!MessageDigest.isEqual(expected.getBytes(UTF_8), signature.getBytes(UTF_8))) {
            throw createAuthenticationError("The signature does not match SLUICE_SLACK_SIGNING_SECRET.");
        }
    }

    private static RequestRejectedException createAuthenticationError(String message) {
        return new RequestRejectedException(ErrorCode.UNAUTHENTICATED, message);
    }
}
