package dev.sluice.acceptance.engines;

import dev.sluice.stores.DatabaseConfig;

class QuartzContractTest extends PostgresEngineContract {

    @Override
    EngineDriver createEngine(DatabaseConfig database) throws Exception {
        return QuartzEngine.createClustered(database);
    }
}
