package dev.sluice.control.queues.sidekiq;

import dev.sluice.control.storage.RedisUrl;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.ClientSetInfoConfig;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.SslOptions;

/** Creates the Jedis client configurations for a {@link SidekiqAddress}. */
final class JedisConfigFactory {
    /** The timeout of connecting to the master, and of each read and write. */
    static final Duration TIMEOUT = Duration.ofSeconds(5);

    /**
     * The timeout for each Sentinel. It is shorter than {@code TIMEOUT}, because the Sentinels are tried in sequence.
     */
    private static final Duration SENTINEL_TIMEOUT = Duration.ofSeconds(2);

    /** The type of the in-memory trust store. PKCS #12 would run a slow key derivation for each new connection. */
    private static final String TRUST_STORE_TYPE = "JKS";

    private JedisConfigFactory() {}

    static JedisClientConfig createMasterConfig(SidekiqAddress address) {
        return createBuilder(address, address.url().getCredentials(), TIMEOUT)
                .database(address.url().getDatabaseIndex())
                .build();
    }

    static JedisClientConfig createSentinelConfig(SidekiqAddress address) {
        return createBuilder(address, address.getSentinelCredentials(), SENTINEL_TIMEOUT)
                .build();
    }

    private static DefaultJedisClientConfig.Builder createBuilder(
            SidekiqAddress address, RedisUrl.@Nullable Credentials credentials, Duration timeout) {
        // RESP2 returns scores as text, which an archive stores unchanged.
        DefaultJedisClientConfig.Builder builder = DefaultJedisClientConfig.builder()
                .serverDefaultProtocol()
                .clientSetInfoConfig(ClientSetInfoConfig.DISABLED)
                .timeoutMillis((int) timeout.toMillis());
        if (credentials != null) {
            builder.user(credentials.user()).password(credentials.password());
        }
        return address.url().usesTls() ? enableTls(builder, address.caFile()) : builder;
    }

    /** Enables verification of the certificate chain and the host name. Each new connection rereads {@code caFile}. */
    @SuppressWarnings("deprecation") // Only ssl(true) uses the JVM's default context, with its client certificate.
    private static DefaultJedisClientConfig.Builder enableTls(
            DefaultJedisClientConfig.Builder builder, @Nullable String caFile) {
        return caFile == null
                ? builder.ssl(true)
                : builder.sslOptions(SslOptions.builder()
                        .trustStoreType(TRUST_STORE_TYPE)
                        .truststore(() -> convertPemToTrustStore(Path.of(caFile)), null)
                        .build());
    }

    private static InputStream convertPemToTrustStore(Path caFile) throws IOException {
        try (InputStream pem = Files.newInputStream(caFile)) {
            KeyStore trustStore = KeyStore.getInstance(TRUST_STORE_TYPE);
            trustStore.load(null, null);
            for (Certificate certificate :
                    CertificateFactory.getInstance("X.509").generateCertificates(pem)) {
                trustStore.setCertificateEntry("ca-" + trustStore.size(), certificate);
            }
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            trustStore.store(bytes, new char[0]);
            return new ByteArrayInputStream(bytes.toByteArray());
        } catch (GeneralSecurityException exception) {
            throw new IOException(exception);
        }
    }
}
