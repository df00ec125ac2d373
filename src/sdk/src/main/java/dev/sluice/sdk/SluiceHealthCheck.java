package dev.sluice.sdk;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;

/**
 * Reports UP while rule changes can reach this process. The application must provide MicroProfile Health.
 *
 * <p>Do not use it as a liveness check: restarting the process does not fix an unavailable server.
 */
public final class SluiceHealthCheck implements HealthCheck {
    private final Sluice sluice;

    public SluiceHealthCheck(Sluice sluice) {
        this.sluice = sluice;
    }

    @Override
    public HealthCheckResponse call() {
        Status status = sluice.status();
        Map<String, Object> data = new HashMap<>(Map.of("state", status.state().name()));
        String problem = status.problem();
        if (problem != null) {
            data.put("problem", problem);
        }
        return new HealthCheckResponse(
                "sluice",
                status.healthy() ? HealthCheckResponse.Status.UP : HealthCheckResponse.Status.DOWN,
                Optional.of(data));
    }
}
