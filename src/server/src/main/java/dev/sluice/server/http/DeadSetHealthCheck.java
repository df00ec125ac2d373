package dev.sluice.server.http;

import dev.sluice.control.queues.DeadSetService;
import io.smallrye.health.api.HealthGroup;
import jakarta.inject.Singleton;
import java.util.Map;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.HealthCheckResponseBuilder;

/** Reports oversized dead sets in a separate health group, so that they affect neither liveness nor readiness. */
@HealthGroup("queues")
@Singleton
class DeadSetHealthCheck implements HealthCheck {
    private final DeadSetService deadSetService;

    DeadSetHealthCheck(DeadSetService deadSetService) {
        this.deadSetService = deadSetService;
    }

    @Override
    public HealthCheckResponse call() {
        Map<String, String> errors = deadSetService.getHealthProblems();
        HealthCheckResponseBuilder response =
                HealthCheckResponse.named("dead sets").status(errors.isEmpty());
        errors.forEach((environment, reason) -> response.withData(environment, "degraded: " + reason));
        return response.build();
    }
}
