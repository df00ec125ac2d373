package dev.sluice.testbed;

import dev.sluice.stores.EmbeddedRedis;
import dev.sluice.stores.HomeDirectory;

/** A standalone Redis. */
public final class TestRedis extends TestStore {
    private final String url;

    private TestRedis(HomeDirectory home, EmbeddedRedis redis) {
        super(home, redis);
        restart();
        url = Unchecked.get(() -> redis.getUrl(getPort())).toString();
    }

    public static TestRedis start() {
        HomeDirectory home = Checkout.createTempHome();
        return new TestRedis(home, new EmbeddedRedis(home));
    }

    @Override
    public String getUrl() {
        return url;
    }
}
