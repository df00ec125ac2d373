package dev.sluice.control.queues.sidekiq;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.SocketTimeoutException;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.ClientSetInfoConfig;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Protocol;

class StreamingConnectionTest {
    @Test
    void timesOutWriteToPeerThatDoesNotReadAndNeverReconnects() throws IOException {
        try (ServerSocket peer = new ServerSocket(0, 5, InetAddress.getLoopbackAddress());
                StreamingConnection connection = new StreamingConnection(
                        new HostAndPort(peer.getInetAddress().getHostAddress(), peer.getLocalPort()),
                        DefaultJedisClientConfig.builder()
                                .serverDefaultProtocol()
                                .clientSetInfoConfig(ClientSetInfoConfig.DISABLED)
                                .build())) {
            connection.setSoTimeout(200);

            assertThatThrownBy(() -> connection.sendCommand(Protocol.Command.ECHO, new byte[32 << 20]))
                    .hasRootCauseInstanceOf(SocketTimeoutException.class);
            assertThatThrownBy(connection::ping).hasMessage("the connection was lost");
        }
    }
}
