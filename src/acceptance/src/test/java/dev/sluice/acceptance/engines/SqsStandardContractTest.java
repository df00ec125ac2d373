package dev.sluice.acceptance.engines;

class SqsStandardContractTest extends SqsContract {
    @Override
    boolean isFifo() {
        return false;
    }
}
