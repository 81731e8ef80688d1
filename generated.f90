program main
real(8) a(-1:40,-1:40), b(-1:40,-1:40), c(-1:40,-1:40), x(-1:40), total
integer :: sizes(3) = [0, 1, 4]
do k = 1, size(sizes)
call fill
call s0(sizes(k), sizes(k)/2 + 1, a, b, c, x, total)
call show(0)
call fill
call s1(sizes(k), sizes(k)/2 + 1, a, b, c, x, total)
call show(1)
call fill
call s2(sizes(k), sizes(k)/2 + 1, a, b, c, x, total)
call show(2)
call fill
call s3(sizes(k), sizes(k)/2 + 1, a, b, c, x, total)
call show(3)
call fill
call s4(sizes(k), sizes(k)/2 + 1, a, b, c, x, total)
call show(4)
end do
contains
subroutine fill
integer i, j
total = 0
!$telaio serial
do j = -1, sizes(k) + 2
!$telaio serial
do i = -1, sizes(k) + 2
a(i,j) = 1 + mod(3*i + 7*j + 20, 11)/11d0
b(i,j) = 1 + mod(5*i + j + 20, 13)/13d0
c(i,j) = 0.1d0 + mod(i + 4*j + 20, 7)/9d0
end do
x(j) = 1 + j/50d0
end do
end subroutine
subroutine show(number)
integer i, j
real(8) check
check = total
!$telaio serial
do j = -1, sizes(k) + 2
!$telaio serial
do i = -1, sizes(k) + 2
check = check + a(i,j)*(3 + mod(i + 5*j + 9, 17)) + b(i,j)*(2 + mod(7*i + j + 9, 19))
end do
check = check + x(j)*(j + 3)
end do
print '(2i4, es26.17)', number, sizes(k), check
end subroutine
end
subroutine s0(n, m, a, b, c, x, total)
real(8) a(-1:40,-1:40), b(-1:40,-1:40), c(-1:40,-1:40), x(-1:40), w(-1:40), s, t
real(8), intent(inout) :: total
do i = 1, 1
do j = 1, n
do k = 1, n
total = total + b(j,i)
x(1+1) = 0.5d0*(b(i,i) + c(k,i))
end do
do k = 1, m
a(k+1,j) = a(k+1,j) + c(i,i)*c(j-1,i-1)
end do
end do
end do
end
subroutine s1(n, m, a, b, c, x, total)
real(8) a(-1:40,-1:40), b(-1:40,-1:40), c(-1:40,-1:40), x(-1:40), w(-1:40), s, t
real(8), intent(inout) :: total
do i = 1, n
a(1+1,i-1) = 0.5d0*(x(i) + c(1,1))
end do
end
subroutine s2(n, m, a, b, c, x, total)
real(8) a(-1:40,-1:40), b(-1:40,-1:40), c(-1:40,-1:40), x(-1:40), w(-1:40), s, t
real(8), intent(inout) :: total
do i = 1, n
do j = n, 1, -1
do k = 1, m
b(k-1,j) = b(k-1,j) + c(i,1+1)*c(k,i-1)
end do
end do
end do
end
subroutine s3(n, m, a, b, c, x, total)
real(8) a(-1:40,-1:40), b(-1:40,-1:40), c(-1:40,-1:40), x(-1:40), w(-1:40), s, t
real(8), intent(inout) :: total
do i = 1, n
t = b(i-1,i)*c(i,i+1)
x(i+1) = 0.3d0*(t + c(i,i+1))
end do
end
subroutine s4(n, m, a, b, c, x, total)
real(8) a(-1:40,-1:40), b(-1:40,-1:40), c(-1:40,-1:40), x(-1:40), w(-1:40), s, t
real(8), intent(inout) :: total
do i = 1, n
a(i,1+1) = a(i,1+1) + c(i+1,i)*c(i,1)
end do
end
