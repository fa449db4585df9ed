package popcorn.cli;

import picocli.CommandLine;
import popcorn.core.BadInputException;
import popcorn.core.units.Bytes;
import popcorn.core.units.Figures;
import popcorn.core.units.Quantity;

/** Checks on the values of options. */
final class Arguments {
    private Arguments() {}

    static int within(String option, int value, int least, int most) {
        if (value < least || value > most) {
            throw new BadInputException("%s must be from %s to %s, not %d."
                    .formatted(option, Figures.count(least), Figures.count(most), value));
        }
        return value;
    }

    /** A size with its unit, or a number of bytes. */
    static final class Size implements CommandLine.ITypeConverter<Bytes> {
        @Override
        public Bytes convert(String text) {
            try {
                return Bytes.parse(Quantity.isNumber(text) ? text + " B" : text);
            } catch (IllegalArgumentException e) {
                throw new CommandLine.TypeConversionException(e.getMessage());
            }
        }
    }
}
