/* #define F_AB_1 */
/* #define F_AB_2 */
