const BLOSSOMS = 22;
const PETAL_ANGLES = [0, 72, 144, 216, 288];

/** Multiples of an irrational number scatter evenly between 0 and 1, and alike on each render. */
const scatter = (index: number, step: number) => (index * step) % 1;

export function Blossoms() {
  return (
    <div class="blossoms">
      {Array.from({ length: BLOSSOMS }, (_, index) => (
        <svg
          key={index}
          viewBox="-10 -10 20 20"
          aria-hidden="true"
          style={{ "--across": scatter(index, Math.SQRT2), "--lag": scatter(index, Math.E) }}
        >
          {PETAL_ANGLES.map((angle) => (
            <circle key={angle} cy="-5.5" r="4" transform={`rotate(${angle})`} />
          ))}
          <circle r="2.6" fill="#d9531e" />
        </svg>
      ))}
    </div>
  );
}
