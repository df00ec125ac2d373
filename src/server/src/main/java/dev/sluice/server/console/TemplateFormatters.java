package dev.sluice.server.console;

import dev.sluice.control.common.NumberFormats;
import java.math.BigDecimal;
import java.math.MathContext;

/** Formats rates and means for the console's pages and charts. */
final class TemplateFormatters {
    private static final MathContext THREE_DIGITS = new MathContext(3);

    private TemplateFormatters() {}

    /** Formats a rate or a mean, such as 0.25, 12.5 or 1,250. */
    static String formatDecimal(double value) {
        return value >= 100
                ? NumberFormats.formatInteger(Math.round(value))
                : BigDecimal.valueOf(Math.round(value * 100), 2)
                        .round(THREE_DIGITS)
                        .stripTrailingZeros()
                        .toPlainString();
    }
}
