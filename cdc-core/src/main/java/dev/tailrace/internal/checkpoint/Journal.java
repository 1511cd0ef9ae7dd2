package dev.tailrace.internal.checkpoint;

import dev.tailrace.Checkpoint;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.json.JsonObject;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Stores one writer's checkpoints at a cost that follows what changed. A small checkpoint is stored whole. A large one
 * is a series of pieces and a head, which names them and holds the latest changes. When the head outgrows its limit it
 * becomes the next piece, and when the later pieces outgrow the first, a new series begins.
 *
 * <p>Replacing the head is the only step that changes what is stored, so a crash at any point leaves a checkpoint whole.
 */
public final class Journal {
    /** The most that tables add to a head. */
    static final int MOST_HEAD_CHARS = 8 << 10;

    /** Enough of a head to tell it from another, since it ends with the checksum. */
    public static final int HEADER_CHARS = 30;

    private static final int MOST_IN_DOUBT = 16;

    private static final Series NO_PIECES = new Series("", 0, PieceFormat.NOTHING, 0);

    /** Null unless what is stored is known to be this journal's last head. */
    private @Nullable Series series;

    private String header = "";

    /** The series of heads whose writes failed. Such a write may yet arrive, so its pieces stay. */
    private final Set<String> inDoubt = new LinkedHashSet<>();

    /** Replaces the head whole or not at all. */
    @FunctionalInterface
    public interface HeadWriter<E extends Exception> {
        /** Returns false if this writer has been replaced. */
        boolean write(String text) throws E;
    }

    /** Reads the head, if there is one. */
    @FunctionalInterface
    public interface HeadReader<E extends Exception> {
        Optional<String> read() throws E;
    }

    /**
     * The pieces written so far.
     *
     * @param sum the checkpoint that they add up to
     * @param room how much more may be added before a new series is the smaller
     */
    private record Series(String id, int pieces, PipelineState sum, long room) {
        String headOf(PipelineState state) {
            return pieces == 0 ? state.format() : PieceFormat.format(state, sum, id, pieces);
        }
    }

    /** Returns false if the head's writer does. */
    public <E extends Exception> boolean save(Checkpoint checkpoint, Pieces<E> pieces, HeadWriter<E> head) throws E {
        PipelineState state = PipelineState.from(checkpoint);
        Series known = series;
        series = null;
        Series next = known == null ? NO_PIECES : known;
        String text = next.headOf(state);

        boolean spills = text.length() > MOST_HEAD_CHARS
                && text.length() - PieceFormat.format(state, state, "", 0).length() > MOST_HEAD_CHARS;
        boolean startsAnew = known == null || (spills && text.length() > next.room());
        // Listed while the head is still this writer's, so none of them is a successor's.
        List<String> obsolete = startsAnew ? unlessInDoubt(pieces.names()) : List.of();
        if (spills) {
            String id =
                    startsAnew ? HexFormat.of().toHexDigits(UUID.randomUUID().getLeastSignificantBits()) : next.id();
            int number = startsAnew ? 0 : next.pieces();
            String piece = startsAnew ? PieceFormat.format(state, PieceFormat.NOTHING, id, 0) : text;
            pieces.put(name(id, number), piece);
            next = new Series(id, number + 1, state, startsAnew ? piece.length() : next.room() - piece.length());
            text = next.headOf(state);
        }
        boolean newlyDoubted = inDoubt.add(next.id());
        if (inDoubt.size() > MOST_IN_DOUBT) {
            inDoubt.remove(inDoubt.iterator().next());
        }
        boolean written = head.write(text);
        if (newlyDoubted) {
            inDoubt.remove(next.id());
        }
        if (written) {
            pieces.deleteAll(obsolete);
            series = next;
            header = text.substring(0, HEADER_CHARS);
        } else if (spills) {
            pieces.delete(name(next.id(), next.pieces() - 1));
        }
        return written;
    }

    /** The last save was rolled back, so the next one writes all. */
    public void forget() {
        series = null;
    }

    /** Forgets, unless the stored head begins as the last one saved does. */
    public void compareWith(String storedHeader) {
        if (!storedHeader.equals(header)) {
            forget();
        }
    }

    private List<String> unlessInDoubt(List<String> names) {
        return names.stream()
                .filter(name -> inDoubt.stream().noneMatch(id -> name.startsWith(id + "-")))
                .toList();
    }

    /** Needs no lease: where a writer has removed a piece meanwhile, it reads the new head. */
    public static <E extends Exception> Optional<PipelineState> read(
            String pipeline, Pieces<E> pieces, HeadReader<E> head) throws E {
        Optional<String> text = head.read();
        while (text.isPresent()) {
            PipelineState state = assemble(CheckpointFormat.unframe(text.get()), pieces);
            if (state != null && !state.pipelineName().equals(pipeline)) {
                throw new TailraceException("The checkpoint belongs to pipeline " + state.pipelineName() + ".");
            } else if (state != null) {
                return Optional.of(state);
            }
            Optional<String> again = head.read();
            if (again.equals(text)) {
                throw new TailraceException("The checkpoint is damaged: one of the pieces beside it is missing.");
            }
            text = again;
        }
        return Optional.empty();
    }

    /** Null if a piece is missing. */
    private static <E extends Exception> @Nullable PipelineState assemble(
            CheckpointFormat.Framed head, Pieces<E> pieces) throws E {
        if (head.version() != CheckpointFormat.IN_PIECES) {
            return CheckpointFormat.unlessDamaged(() -> CheckpointFormat.state(head.json()));
        }
        String id = CheckpointFormat.unlessDamaged(() -> PieceFormat.series(head.json()));
        long count = CheckpointFormat.unlessDamaged(() -> PieceFormat.pieces(head.json()));
        PipelineState sum = PieceFormat.NOTHING;
        for (int number = 0; number < count; number++) {
            String name = name(id, number);
            Optional<String> piece = Pieces.NAME.matcher(name).matches() ? pieces.get(name) : Optional.empty();
            if (piece.isEmpty()) {
                return null;
            }
            sum = add(sum, CheckpointFormat.unframe(piece.get()).json(), name);
        }
        return add(sum, head.json(), name(id, count));
    }

    private static PipelineState add(PipelineState sum, JsonObject piece, String expected) {
        return CheckpointFormat.unlessDamaged(() -> {
            if (!name(PieceFormat.series(piece), PieceFormat.pieces(piece)).equals(expected)) {
                throw new IllegalArgumentException("its piece " + expected + " holds another");
            }
            return PieceFormat.apply(piece, sum);
        });
    }

    private static String name(String series, long number) {
        return series + "-" + number;
    }
}
