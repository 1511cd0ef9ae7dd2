package dev.tailrace.internal.checkpoint;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Where one pipeline's pieces lie. A piece is written once and never changed. */
public interface Pieces<E extends Exception> {
    /** A random series, and the piece's number in it. */
    Pattern NAME = Pattern.compile("[0-9a-f]{16}-\\d{1,9}");

    List<String> names() throws E;

    Optional<String> get(String name) throws E;

    /** The piece must be durable no later than the head that is written next. */
    void put(String name, String text) throws E;

    void delete(String name) throws E;

    default void deleteAll(List<String> names) throws E {
        for (String name : names) {
            delete(name);
        }
    }
}
