package dev.tailrace.spring.internal;

import dev.tailrace.TailraceException;
import java.util.ArrayList;
import java.util.List;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.util.StringUtils;

/** Shows a failed preflight or a wrong key as Spring Boot's description and action, in place of a stack trace. */
final class StartFailureAnalyzer extends AbstractFailureAnalyzer<TailraceException> {
    private static final String FIX = "\nFix: ";

    @Override
    protected FailureAnalysis analyze(Throwable failure, TailraceException cause) {
        List<String> paragraphs = new ArrayList<>();
        List<String> fixes = new ArrayList<>();
        boolean several = StringUtils.countOccurrencesOf(cause.getMessage(), FIX) > 1;
        for (String paragraph : cause.getMessage().split("\n\n", -1)) {
            int at = paragraph.indexOf(FIX);
            if (at < 0) {
                paragraphs.add(paragraph);
            } else {
                String number = several ? (fixes.size() + 1) + ". " : "";
                paragraphs.add(number + paragraph.substring(0, at));
                fixes.add(number + StringUtils.capitalize(paragraph.substring(at + FIX.length())));
            }
        }
        return new FailureAnalysis(
                String.join("\n\n", paragraphs), fixes.isEmpty() ? null : String.join("\n", fixes), cause);
    }
}
