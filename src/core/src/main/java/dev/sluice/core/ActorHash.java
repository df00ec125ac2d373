package dev.sluice.core;

/**
 * Maps an actor to a percentage bucket: {@code crc32(utf8(flagName + actor)) % 100000}.
 *
 * <p>This is Flipper's algorithm and must never change, or an active percentage would select different tenants. The
 * JDK's CRC32 needs a byte array and cannot resume from a saved state, so it would allocate and hash the flag name for
 * every job.
 */
final class ActorHash {
    static final int SCALE = 100_000;

    /** Slicing-by-8 lookup tables of 256 entries each: table k advances a byte that is followed by k more bytes. */
    private static final int[] TABLES = buildTables();

    private final int flagNameCrc;

    ActorHash(String flagName) {
        flagNameCrc = updateCrc(~0, flagName);
    }

    boolean includesActor(String actor, double percent) {
        return Integer.toUnsignedLong(~updateCrc(flagNameCrc, actor)) % SCALE < percent * 1000;
    }

    private static int updateCrc(int state, String text) {
        int crc = state;
        int i = 0;
        for (; i + 8 <= text.length(); i += 8) {
            int a = text.charAt(i);
            int b = text.charAt(i + 1);
            int c = text.charAt(i + 2);
            int d = text.charAt(i + 3);
            int e = text.charAt(i + 4);
            int f = text.charAt(i + 5);
            int g = text.charAt(i + 6);
            int h = text.charAt(i + 7);
            if ((a | b | c | d | e | f | g | h) >= 0x80) {
                break;
            }
            crc = lookUpEntry(3, e)
                    ^ lookUpEntry(2, f)
                    ^ lookUpEntry(1, g)
                    ^ lookUpEntry(0, h)
                    ^ lookUpEntry(7, crc ^ a)
                    ^ lookUpEntry(6, (crc >>> 8) ^ b)
                    ^ lookUpEntry(5, (crc >>> 16) ^ c)
                    ^ lookUpEntry(4, (crc >>> 24) ^ d);
        }
        while (i < text.length()) {
            int codePoint = text.codePointAt(i);
            i += Character.charCount(codePoint);
            crc = codePoint < 0x80 ? updateWithByte(crc, codePoint) : updateWithMultiByte(crc, codePoint);
        }
        return crc;
    }

    private static int updateWithMultiByte(int state, int codePoint) {
        int trailing = codePoint < 0x800 ? 1 : codePoint < 0x10000 ? 2 : 3;
        int crc = updateWithByte(state, (0xFF80 >> trailing) | (codePoint >> (6 * trailing)));
        for (int remaining = trailing - 1; remaining >= 0; remaining--) {
            crc = updateWithByte(crc, 0x80 | ((codePoint >> (6 * remaining)) & 0x3F));
        }
        return crc;
    }

    private static int updateWithByte(int crc, int inputByte) {
        return (crc >>> 8) ^ lookUpEntry(0, crc ^ inputByte);
    }

    private static int lookUpEntry(int k, int index) {
        return TABLES[(k << 8) | (index & 0xFF)];
    }

    private static int[] buildTables() {
        int[] tables = new int[8 * 256];
        for (int i = 0; i < tables.length; i++) {
            int crc = i < 256 ? i : tables[i - 256];
            for (int bit = 0; bit < 8; bit++) {
                crc = (crc >>> 1) ^ (-(crc & 1) & 0xEDB88320);
            }
            tables[i] = crc;
        }
        return tables;
    }
}
