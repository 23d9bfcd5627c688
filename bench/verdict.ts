export const verdict = (met: boolean): string => (met ? "met" : "MISSED");
