package dev.tailrace;

/** Which changes to a table's shape may reach the sink. One that may is followed by a new snapshot of the table. Added enum labels pass under every policy, with no snapshot. */
public enum SchemaPolicy {
    /** None: any change stops the pipeline. */
    FREEZE,
    /** Added columns and wider types. */
    ADDITIVE,
    /** Also dropped, renamed, moved and narrowed columns, and a changed key. */
    EVOLVE
}
