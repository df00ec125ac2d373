package dev.sluice.acceptance.engines;

class SqsFifoContractTest extends SqsContract {
    @Override
    boolean isFifo() {
        return true;
    }
}
