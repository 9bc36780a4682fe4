//! Globals that every script has, whether or not the game's own scripts use them.

/// Those of ECMAScript, then the browser's that a UI engine may have. A name that is listed is never reported.
pub(super) const GLOBALS: &str = "
    AggregateError Array ArrayBuffer Atomics BigInt BigInt64Array BigUint64Array Boolean DataView Date Error EvalError
    FinalizationRegistry Float32Array Float64Array Function Infinity Int16Array Int32Array Int8Array Intl Iterator JSON
    Map Math NaN Number Object Promise Proxy RangeError ReferenceError Reflect RegExp Set SharedArrayBuffer String Symbol
    SyntaxError TypeError URIError Uint16Array Uint32Array Uint8Array Uint8ClampedArray WeakMap WeakRef WeakSet
    WebAssembly arguments decodeURI decodeURIComponent encodeURI encodeURIComponent escape eval globalThis isFinite isNaN
    parseFloat parseInt undefined unescape

    AbortController Blob CustomEvent DOMParser DOMRect Document DocumentFragment Element Event EventTarget HTMLElement
    Image KeyboardEvent MouseEvent MutationObserver Node NodeFilter NodeList ResizeObserver Text TextDecoder TextEncoder
    URL URLSearchParams WebSocket XMLHttpRequest addEventListener atob btoa cancelAnimationFrame clearInterval
    clearTimeout console crypto customElements devicePixelRatio dispatchEvent document event fetch getComputedStyle
    getSelection history innerHeight innerWidth localStorage location navigator performance queueMicrotask
    removeEventListener requestAnimationFrame screen self sessionStorage setInterval setTimeout structuredClone window
";
