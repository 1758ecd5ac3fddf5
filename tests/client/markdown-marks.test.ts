// Dollars and stars as models write them: in prose they stay, and around formulas and emphasis they go.
import { expect, test, vi } from "vitest";
import { withoutComments } from "../../static/src/markdown/tex-comments.ts";
import { shown } from "./markdown-page.ts";

vi.mock("../../static/src/markdown/maths.tsx", () => import("./markdown-formula.ts"));

const r = String.raw;
const lines = (table: string) => table.trim().split("\n");

const PRICES = r`
It costs $5, or $10 with tax.
Between $1,000 and $2,500.50 a month
Plans: $9/$19/$49 a month
From $5–$10, or $20—$30, or $5~$10, or $5 - $10
Revenue rose from $1.2M to $3.4B (+$2.2M).
$50k-$70k, or $80K+ with $5k bonus
A loss of -$5 and a gain of +$7, so ±$2
So $20 + $5 = $25 and $25 × 4 = $100
So $20+$5=$25 and 3*$5=$15
Total: 3 * $5 * 12 = $180
Total: $5*3 + $2*4 = $23
Under <$5 or over >$10, about ~$7 or ≈$8
Only $.99 or $.50 each
Either $.99/$.50 or $.25-$.75 each
It was US$5, C$7, AU$8, NZ$9, HK$40, S$7, NT$150 and MX$90.
Custa R$ 10,00 ou R$ 20,00 por mês
De R$10 a R$20, ou R$ 5 + R$ 3 = R$ 8
From $5–$10, R$ 10,00 ou 5 $.
It is $5 (R$ 25), $5 = R$ 25, $5 (7 C$) or $5 (5$) there
Cuesta $ 1.500 o $ 2.000, o $5 y $6
Ça coûte 5 $, 10 $ ou 12,50 $ CA.
Entre 5 $ et 10 $US, soit 7 $CA/8 $US
Prix : 5 k$ à 2 M$, ou 3 G$
Es kostet 5$ bis 10$, also 5-10 $ oder 5,- $ bis 9,- $.
Цена от $5 до $10, или 5$–10$.
価格は$5から$10です。
价格为$5～$10，或$20、$30。
가격은 $5에서 $10입니다.
السعر من $5 إلى $10 فقط
המחיר $5 או 10$ בלבד
Entre $5 o 10$, от $5 до 10$
ราคา $5 ถึง $10 ต่อเดือน
कीमत $5 से $10 तक है
In $/kg or $/lb, and $/€ or €/$ rates
Convert $→€ or €→$ here
Symbols: $, €, £, ¥ and $ again
Use $ for dollars and $ for pesos
Rated $-$$ or $$-$$$ or $$–$$$$ here
Rated $/$$/$$$ here
Pay $X now and $Y later, or $XX-$YY a year
Pay $[amount] by [date], plus $[fee] a day
Pay $___ now and $___ later
Buy $AAPL, $TSLA and $NVDA, or $BTC/$ETH
Ke$ha and A$AP Rocky met Ty Dolla $ign
It is $5 (about 4 €) or 6 ($) there
At $0.002/1K tokens vs $0.03/1K tokens
Costs ($000) and sales ($000) rose
Sales ($M) vs. costs ($) rose
It fell from $5 to −$3, then ($2) and ($4).
Pay $5 if n=1, else 2×$4
At $10^6 or $10^9 a year
`;

const CODE = r`
Set $HOME and $PATH, then $JAVA_HOME/bin:$PATH
Use $1, $2 and $@, or $# and $? and $$ there
Compare $* with $@ and "$*" with "$@" there
Use $@ and $< and $^ in a rule
Run gcc -o $@ $^ or cp $< $@ there
Use $_ and $! and $_GET or $_POST there
Read $_GET['a'].$_POST['b'] there
Join $first$last or $dir/$file or $a$b there
Copy $src_dir/$file_name to $out_dir there
Open $HOME/.config/$app or $name_$date.log there
Use $(date)_$(whoami) or $((a+b))$x there
Set $x=$y or $i++ or $a==$b or $a+$b there
Call foo($a,$b) or $arr[$i] or $map{$key} there
If $a<$b or $a*$b or $a%$b or $a&&$b or $a|$b holds
Call $("#a").hide() and $(".b").show() or $.ajax() and $.get() there
Use $scope.$watch and this.$refs.$el there
Use {$gt: 5, $lt: 9} or $match/$group there
Use $env:PATH and $env:TEMP\$name there
Use =$A$1+$B$2 or $A1:$B9 or A$1 there
Use =SUM($A$1:$A$9)*$B$1 or $A:$A there
Use =VLOOKUP(A2,$D:$E,2) or $1:$1 there
Match ^a.*b$ or ^\d+$ there
Replace with $1-$2 or $2$1 or $& there
A hash begins $2b$12$ there
Map C$ and ADMIN$ and Outer$Inner$1 there
The stream user$ and items$ end in $ there
Run $ npm install and $ npm test there
Use $$ in a Makefile, as in $$HOME and $$PATH
Wrap it in $...$ or $$...$$ there
`;

const STARS = r`
So 2*3*4 = 24 and 2 * 3 * 4 = 24
So a*b*c and x*y + y*z and 2*x*y hold
So 2*pi*r and width*height*depth hold
So 2*π*r and α*β*γ and ρ*g*h hold
So длина*ширина*высота holds
体积=长*宽*高，面积=长*宽
尺寸（长*宽*高）如下
가로*세로*높이 입니다
尺寸为30厘米*20厘米*10厘米
So 10cm*20cm*30cm or 2"*4"*8" or 5%*3%*2 hold
So 3*-2 and 4*-5 and 2*.5 and 3*.25 hold
So 5€*3 and 4€*2 and 3*€5 and 2*£4 hold
So m²*h and r²*π and n!*k and 2*√2*√3 hold
So a[i]*b[j]*c[k] and f(x)*g(x)*h(x) hold
So |a|*|b|*cos and x'*A*x hold
So A.*B and C.*D hold
So 2**3**2 and x**y + a**b and 2 ** 3 ** 2 hold
So base**exp and other**exp hold
So x *= 2 and y *= 3, or x*=2 and y*=3
Take *args and **kwargs there
Call f(*args, **kwargs) and g(*args, **kwargs) there
Call f(*a) and g(*b), or {**a, **b} and [*a, *b] there
Use *args/**kwargs there
Declare int *p, *q and char **argv there
Declare char* a and int* b, or (void*)p and (int*)q there
Declare int *p and char* s there
Write *p = *q and *p++ = *q++ there
Use SELECT * FROM a and SELECT a.*, b.* there
Match *.js, *.ts and *.{c,h} there
Match test_*.py and *_test.go there
Match *_test.go and test_* there
Match **/*.js and **/node_modules/** there
Match src/** and docs/** or src/* and lib/* there
Match /api/*/users/* and logs/*/*.log there
Match file*.txt and data*.csv or img-*.png and a-*.jpg there
Match *.* or *.tar.* and *.log* there
Allow *.example.com and *@example.com or s3:* and ec2:* there
Accept */* or image/* and text/* there
Match 192.168.*.* and 10.*.*.* or 1.* and 2.* there
Match .* and .*? or a.*b and c.*d or [a-z]* and (ab)* there
Match ^.*foo.*$ there
Run */5 * * * * or 0 */2 * * * or */5 */2 * * * there
* * * * *
* * * * * /bin/backup
Match a*b* or (ab)*c* there
Write /* a comment */ or /** a doc */ or /*tight*/ there
Use "*" or '*' and "*" or (*) and [*] or [*] there
The operators +, -, *, / and ** or +-*/ and +-*/ there
Dial *67 or *#06# or *123*1# there
Free* shipping and returns* apply
It costs $5* or $10** a month
Price*: $5, tax**: $1, total*: $6
Name* and Email* are required (*).
*Terms apply. **Not in all states.
It was 0.45*** and 0.31** and 0.12* there
Note: *p < .05, **p < .01, ***p < .001
Note: *p<0.05; **p<0.01; ***p<0.001.
Use A* or D* or C*-algebras and W*-algebras there
At x* and y*, f(x*) = g(y*) holds
A 5* hotel or a 4*/5* one, with A*A*A grades
Card ****1234 or **** **** **** 1234 there
Mail j***@example.com or a***@test.com there
Call 138****5678 or 139****1234 there
What the f*** and sh*t or f**k and s**t there
Liebe Kolleg*innen und Mitarbeiter*innen
Die Bäcker*innen, Ärzt*innen und Chef*innen, jede*r und ein*e
`;

test.each([PRICES, CODE, STARS].flatMap(lines))("%s", (text) => {
  expect(shown(text)).toBe(text);
});

// What is between ⟦ and ⟧ is written between dollars, and must be a formula.
const FORMULAS = r`
Let ⟦x⟧, ⟦y⟧ and ⟦z⟧ be real, and ⟦n⟧ be ⟦5⟧.
So ⟦2x⟧ and ⟦3.14⟧ and ⟦1,000⟧ and ⟦-1⟧ and ⟦1/2⟧ hold
So ⟦a*b*c⟧ and ⟦x^*⟧ and ⟦A^*B^*⟧ and ⟦f * g⟧ hold
So ⟦O(n \log n)⟧ and ⟦O(n log n)⟧ and ⟦f'(x)⟧ and ⟦n!⟧ hold
So ⟦[0, 1]⟧ and ⟦(a, b)⟧ and ⟦\{1, 2\}⟧ and ⟦|x|⟧ and ⟦]0, 1[⟧ hold
So ⟦x > 0⟧ and ⟦a<b⟧ and ⟦p < .05⟧ and ⟦3:4⟧ and ⟦.5⟧ hold
The ⟦n⟧th, the ⟦i⟧-th, the ⟦x⟧-axis and the ⟦p⟧s there
In ⟦3⟧D or ⟦n⟧D, at ⟦25^\circ⟧C or ⟦5\,⟧V or ⟦10^3⟧K there
So ⟦x⟧/⟦y⟧ and ⟦a⟧–⟦b⟧ and (⟦c⟧) and "⟦d⟧" hold
It costs $5 for ⟦n⟧ items and $10 for ⟦2n⟧.
It costs ⟦\$5⟧ or ⟦\$5 + \$3 = \$8⟧, or ⟦5\%⟧ more
So ⟦ABC⟧ and ⟦AB = CD⟧ and ⟦E = mc^2⟧ and ⟦F = ma⟧ hold
So ⟦2 + 2 = 4⟧ and ⟦3 x 4⟧ hold
So ⟦1, 2, 3, ...⟧ and ⟦x_1, ..., x_n⟧ hold
So ⟦P(A|B)⟧ and ⟦P(rain | cloud)⟧ and ⟦2 \text{ apples}⟧ hold
The signs ⟦+⟧, ⟦-⟧, ⟦=⟧, ⟦<⟧ and ⟦*⟧ there
So ⟦Na^+⟧ and ⟦x \to 0^+⟧ and ⟦^{14}C⟧ and CO⟦_2⟧ hold
当⟦x>0⟧时，⟦f(x)⟧为⟦2⟧个
Soit ⟦x⟧ l'angle, d'⟦n⟧ à ⟦m⟧
`;

test.each(lines(FORMULAS))("%s", (text) => {
  expect(shown(text.replace(/[⟦⟧]/g, "$"))).toBe(text.replace(/⟦(.*?)⟧/g, "<inline>$1</inline>"));
});

// What is between ‹ and › is written between stars, and between « and » between pairs of them.
const EMPHASIS = `
A ‹word›, «two words», ‹«both»› and «one ‹inside› it»
«Note:» read ‹this›, (‹that›) and "‹these›".
«Note:»Read it, and «Total»: 5
«$5»/month, «$10–$20» or ‹$30›, «5 $» and «R$ 10»
«Total: $5*3» and «2*x*y» and ‹a*b› there
«Step 1»(optional) and «1.» first, ‹2› next
«50%» or «-5» or «+3» or «(a)» or «€5» or ‹£5› there
«A* search» is ‹fast›
Open «/etc/hosts» or «src/» or ‹/tmp› and ‹docs/› or «.env» there
Open «src/» and «docs/», or ‹a›/‹b› and «c»/«d» there
‹p› < .05 and ‹t›(28) = 2.1, ‹n›=5, ‹R›² there
‹Homo sapiens› and ‹E. coli› and ‹Titanic›'s end
‹sighs› Well. ‹looks away.› Fine. ‹Really?› ‹Yes!›
un«believ»able and «un»able and walk«ed» there
Lisez l'‹Iliade› et d’‹autres›, puis A→‹suite›
Он ‹очень› рад, до«мо»й, и книг«а»
这是‹重点›内容，也是«关键»所在，和‹另一个›词
これは‹大切›です。«注意»してください
이것은 ‹중요›합니다
«Kolleg*innen» und ‹Lehrer*innen› hier
Free* and ‹really› so, with 2*3 and «bold»
Take *args and ‹then› more
Take *args and a*b there
‹He read ‹Dune› twice› and «bold with ‹italics›» and ‹italics with «bold»›
‹...and then› ‹"quoted"› ‹(aside)› ‹[sic]› ‹-5› ‹#1› ‹@ann› ‹.05› there
A non-‹Drosophila› gene—‹really›—or ✅‹done› and «Note:»‹this›
It ends.«A heading» follows, with«two words» and «a»«b»
«Price:»$5 and «50%»off and «1.»First
هذا «مهم» و«نص عريض» و‹كلمة› هنا
นี่คือ‹สำคัญ›มาก และ«ตัวหนา»ครับ
使用‹Python›语言和«Django»框架，见‹The Book›一书
‹Lehrer*innen und Schüler*innen› hier
`;

test.each(lines(EMPHASIS))("%s", (text) => {
  const tags = { "‹": "<em>", "›": "</em>", "«": "<strong>", "»": "</strong>" };
  const expected = text.replace(/[‹›«»]/g, (mark) => tags[mark as keyof typeof tags]);
  expect(shown(text.replace(/[‹›]/g, "*").replace(/[«»]/g, "**"))).toBe(expected);
});

test.each([
  ["Tea costs $5*\n*Terms apply", "Tea costs $5*<br/>*Terms apply"],
  ["$ cheap\n$$ fair\n$$$ dear", "$ cheap<br/>$$ fair<br/>$$$ dear"],
  ["*One line\nand another*", "<em>One line<br/>and another</em>"],
  ["**Free*** and ***.py**", "<strong>Free</strong>* and *<strong>.py</strong>"],
  ["*`a*b`* and **`*`**", "<em><code>a*b</code></em> and <strong><code>*</code></strong>"],
  ["*$x$* and *_both_*", "<em><inline>x</inline></em> and <em><em>both</em></em>"],
  [r`\*one\* and *two*`, "*one* and <em>two</em>"],
  ["* * *", "<hr/>"],
])("%j is shown as %j", (text, expected) => {
  expect(shown(text)).toBe(expected);
});

test.each([
  ["\n% Newton's law\nF = ma\n", "F = ma"],
  ["\nx &= 1 \\\\ % first\ny &= 2   % second", r`x &= 1 \\ y &= 2`],
  ["\nE = mc^2 % rest energy, in joules\n", "E = mc^2"],
  ["\n\\frac{%\na}{b}\n", r`\frac{ a}{b}`],
  ["5% + x", r`5\% + x`],
  ["\n20 % of total\n", r`20 \% of total`],
  ["\nr = 12.5%\n+ 3\\%\n", r`r = 12.5\% + 3\%`],
  ["\ni = hash % size\n", r`i = hash \% size`],
  ["%", r`\%`],
])("the formula %j loses only its comments", (tex, expected) => {
  expect(withoutComments(tex).replace(/\s+/g, " ").trim()).toBe(expected);
});

test.each([r`\text{Margin in % from sales} = 5`, "r = x % of total"])("%j has no comment", (tex) => {
  expect(withoutComments(`\n${tex}\n`).trim()).toBe(tex.replace("%", r`\%`));
});
