package dev.tailrace.internal.selection;

/**
 * How a database reads names in SQL.
 *
 * @param quotes each character that may enclose a name
 * @param foldsToLower whether the ASCII letters of an unquoted name mean their lower case
 */
public record NameRules(String quotes, boolean foldsToLower) {}
