package popcorn.client.internal.web;

import com.google.zxing.BarcodeFormat;
import com.google.zxing.WriterException;
import com.google.zxing.common.BitMatrix;
import com.google.zxing.qrcode.QRCodeWriter;
import java.util.List;

/** A short text as a QR code, with its margin. */
public final class QrCode {
    private QrCode() {}

    /** Each row has a 1 for a dark module and a 0 for a light one. */
    public static List<String> rows(String text) {
        try {
            BitMatrix modules = new QRCodeWriter().encode(text, BarcodeFormat.QR_CODE, 0, 0);
            return modules.toString("1", "0").lines().toList();
        } catch (WriterException e) {
            throw new IllegalArgumentException(e);
        }
    }
}
