// Small model-written sheets for the tests.

export const ARABIC = `id,question,answer,language
library,أين المكتبة؟,"المكتبة في الطابق الأول، القاعة 104.",ar
wifi,هل يوجد إنترنت؟,"Wi-Fi مجاني على شبكة Guest-5G، ولا يحتاج إلى كلمة مرور.",ar
prices,ما هي الأسعار؟,"الأسعار:
- الكبار: **عشرة** دراهم
- الأطفال: مجانًا",ar
hours,متى تفتحون؟,نفتح كل يوم في التاسعة صباحًا.,ar
`;

export const MAP = `<svg xmlns="http://www.w3.org/2000/svg" width="600" height="200">
<rect width="600" height="200" fill="#eef3f5"/><path d="M40 150h260V60h200" fill="none"
stroke="#7a1f3d" stroke-width="8" stroke-dasharray="16 10"/><circle cx="520" cy="60" r="20" fill="#7a1f3d"/></svg>`;

export const MARKDOWN = `id,question,answer
cafe,Where is the café?,"Follow the **dotted line** to the *second* floor.
![The way to the café](pictures/map (1).svg)"
tickets,How much is a ticket?,"## Tickets
| Visitor | Price |
|---|---|
| Adult | £12 |
| Child | free |

1. Buy one at the desk, or at [our site](https://example.org/buy).
2. Show the code \`A_1\`.

Prices are kept
low.

This paragraph was wrapped by an editor, as those of a manual often
are, and so reads as one line.

2*3*4 and snake_case_name stay, as do \\*stars\\*."
shop,Where is the shop?,By the exit. ![A lost picture](gone.png)
`;
