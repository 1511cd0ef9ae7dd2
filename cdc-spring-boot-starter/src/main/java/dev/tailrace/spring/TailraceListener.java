package dev.tailrace.spring;

import dev.tailrace.Change;
import dev.tailrace.Operation;
import dev.tailrace.OutboxEvent;
import dev.tailrace.PipelineListener;
import dev.tailrace.RowChange;
import dev.tailrace.TableEvent;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.core.annotation.AliasFor;

/**
 * Has a bean's method called with a pipeline's changes: at least once, in commit order, on the pipeline's thread. The
 * method returns nothing, and returning says that the change is dealt with. After an exception the pipeline waits, and
 * goes on from its checkpoint.
 *
 * <p>Its one parameter is one of these, or a {@code List} of them:
 *
 * <ul>
 *   <li>a record of yours, for each row that is read, inserted or updated;
 *   <li>a {@link RowEvent} of such a record, also for deletes;
 *   <li>a {@link RowChange}, {@link TableEvent} or {@link Change};
 *   <li>an {@link OutboxEvent}.
 * </ul>
 *
 * <p>If the bean is a {@link PipelineListener}, it also hears of that pipeline's life, and of no other's.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
public @interface TailraceListener {
    /** Short for {@link #tables}. */
    @AliasFor("tables")
    String[] value() default {};

    /** Names or patterns, as in the source's SQL. One with no schema matches in any. The default is all captured tables. */
    @AliasFor("value")
    String[] tables() default {};

    /** The pipeline's name, which may be left out if there is only one. */
    String pipeline() default "";

    /** The operations to hear of, if not the parameter's default. For a delete, a record is the old row. */
    Operation[] operations() default {};

    /**
     * Whether a component is null where the log did not carry its column: an unchanged large value, all but the key of a
     * deleted row, or a column that was added later. By default such a record is never made, and the pipeline stops.
     */
    boolean absentAsNull() default false;

    /** For outbox events, the {@linkplain OutboxEvent#type types} to hear of. The default is all. */
    String[] eventTypes() default {};

    /** For outbox events, the {@linkplain OutboxEvent#destination destinations} to hear of. The default is all. */
    String[] destinations() default {};
}
