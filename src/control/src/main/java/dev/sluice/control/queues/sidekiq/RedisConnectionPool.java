package dev.sluice.control.queues.sidekiq;

import java.time.Duration;
import java.util.LinkedHashSet;
import org.apache.commons.pool2.BasePooledObjectFactory;
import org.apache.commons.pool2.PooledObject;
import org.apache.commons.pool2.impl.DefaultPooledObject;
import org.apache.commons.pool2.impl.GenericObjectPoolConfig;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisException;
import redis.clients.jedis.providers.SentineledConnectionProvider;
import redis.clients.jedis.util.Pool;

/**
 * Pools the connections to one environment's Sidekiq Redis. An idle connection is validated before it is reused, so
 * commands do not fail after a Redis restart. Commands are never retried. Thread-safe.
 */
public final class RedisConnectionPool implements AutoCloseable {
    private static final Duration VALIDATION_TIMEOUT = Duration.ofSeconds(1);
    private static final Duration IDLE_TIMEOUT = Duration.ofMinutes(1);

    private final SidekiqAddress address;
    private final JedisClientConfig clientConfig;
    private final Pool<StreamingConnection> pool;

    /**
     * Tracks the master's address. The provider's own pool is unused, because it cannot create a {@link
     * StreamingConnection}.
     */
    private final @Nullable SentineledConnectionProvider sentinels;

    /** Creates an empty pool. For a Sentinel address, blocks until a Sentinel has returned the master's address. */
    public RedisConnectionPool(SidekiqAddress address) {
        this.address = address;
        clientConfig = JedisConfigFactory.createMasterConfig(address);
        sentinels = address.url().usesSentinel() ? subscribeToSentinels(address, clientConfig) : null;
        GenericObjectPoolConfig<StreamingConnection> poolConfig = new GenericObjectPoolConfig<>();
        // QueueStoreProvider's bulkhead limits the number of borrowed connections.
        poolConfig.setMaxTotal(-1);
        poolConfig.setTestOnBorrow(true);
        poolConfig.setMinEvictableIdleDuration(IDLE_TIMEOUT);
        poolConfig.setTimeBetweenEvictionRuns(IDLE_TIMEOUT);
        poolConfig.setJmxEnabled(false);
        pool = new Pool<>(new ConnectionFactory(), poolConfig);
    }

    SidekiqAddress getAddress() {
        return address;
    }

    StreamingConnection borrowConnection() {
        try {
            return pool.getResource();
        } catch (JedisException exception) {
            throw RedisErrorTranslator.translate(address, exception);
        }
    }

    void returnConnection(StreamingConnection connection) {
        if (connection.isBroken()) {
            pool.returnBrokenResource(connection);
        } else {
            pool.returnResource(connection);
        }
    }

    /**
     * Returns whether {@code connection} is to the current master. After a failover, the previous master may still
     * accept writes, which are then lost.
     */
    boolean isConnectedToMaster(StreamingConnection connection) {
        return connection.getHostAndPort().equals(getMasterAddress());
    }

    @Override
    public void close() {
        pool.close();
        if (sentinels != null) {
            sentinels.close();
        }
    }

    private HostAndPort getMasterAddress() {
        return sentinels == null ? address.getHosts().getFirst() : sentinels.getCurrentMaster();
    }

    private static SentineledConnectionProvider subscribeToSentinels(
            SidekiqAddress address, JedisClientConfig masterConfig) {
        try {
            return new SentineledConnectionProvider(
                    address.url().masterName(),
                    masterConfig,
                    new LinkedHashSet<>(address.getHosts()),
                    JedisConfigFactory.createSentinelConfig(address));
        } catch (JedisException exception) {
            throw RedisErrorTranslator.translate(address, exception);
        }
    }

    private static boolean respondsToPing(StreamingConnection connection) {
        int timeoutMillis = connection.getSoTimeout();
        try {
            connection.setSoTimeout((int) VALIDATION_TIMEOUT.toMillis());
            // getMany returns an error response, such as NOPERM or LOADING, instead of throwing it.
            connection.sendCommand(Protocol.Command.PING);
            connection.getMany(1);
            connection.setSoTimeout(timeoutMillis);
            return true;
        } catch (JedisConnectionException _) {
            return false;
        }
    }

    private final class ConnectionFactory extends BasePooledObjectFactory<StreamingConnection> {
        @Override
        public StreamingConnection create() {
            return new StreamingConnection(getMasterAddress(), clientConfig);
        }

        @Override
        public PooledObject<StreamingConnection> wrap(StreamingConnection connection) {
            return new DefaultPooledObject<>(connection);
        }

        @Override
        public boolean validateObject(PooledObject<StreamingConnection> pooled) {
            StreamingConnection connection = pooled.getObject();
            boolean isNew = pooled.getBorrowedCount() == 1;
            if (isNew || (isConnectedToMaster(connection) && respondsToPing(connection))) {
                return true;
            }
            // The other idle connections are probably stale too, and validating each could take VALIDATION_TIMEOUT.
            pool.clear();
            return false;
        }

        @Override
        public void destroyObject(PooledObject<StreamingConnection> pooled) {
            pooled.getObject().closeSocket();
        }
    }
}
