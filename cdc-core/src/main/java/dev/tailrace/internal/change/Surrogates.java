package dev.tailrace.internal.change;

/** Half a surrogate pair has no form in UTF-8. */
public final class Surrogates {
    private Surrogates() {}

    public static boolean hasLoneOne(String text) {
        for (int i = 0; i < text.length(); i++) {
            char unit = text.charAt(i);
            if (Character.isSurrogate(unit)
                    && (++i == text.length() || !Character.isSurrogatePair(unit, text.charAt(i)))) {
                return true;
            }
        }
        return false;
    }
}
