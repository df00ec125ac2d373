package dev.sluice.bench.server;

import dev.sluice.bench.harness.ServerFixture;
import dev.sluice.core.Action;
import dev.sluice.sdk.Sluice;
import dev.sluice.testbed.ApiClient;
import dev.sluice.testbed.ApiResponse;

record SluiceFlagServer(ServerFixture fixture) implements FlagServer {
    @Override
    public void loadFlags(int flags) {
        fixture.loadFlags(flags);
    }

    @Override
    public void setRunFlag(boolean on) {
        ApiResponse response = fixture.setRunFlag(WORKER, on);
        if (!response.getJson().get("changed").getAsBoolean()) {
            throw new IllegalStateException("Nothing changed: " + response.body());
        }
    }

    @Override
    public FlagClient connectClient() {
        Sluice sluice = fixture.connectProcess();
        return new FlagClient() {
            @Override
            public boolean isJobAllowed() {
                return sluice.decide(WORKER, "1").action() == Action.RUN;
            }

            @Override
            public void close() {
                sluice.close();
            }
        };
    }

    @Override
    public ApiClient getClientApi() {
        return fixture.getServer().withToken(fixture.getWorkerToken());
    }

    @Override
    public String getRulesPath() {
        return "/sdk/v1/rules";
    }

    @Override
    public ProcessHandle getProcess() {
        return fixture.getServer().getProcess();
    }

    @Override
    public void close() {
        fixture.close();
    }
}
