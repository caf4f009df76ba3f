// tdgen check
include "Small.td"
def there : Combine<(udiv (or $a, $b), $b), (urem (or $a, $b), $b)>;
def back : Combine<(urem (or $a, $b), $b), (udiv (or $a, $b), $b)>;
// want 4:5: error: the rules go in a circle: there, back
