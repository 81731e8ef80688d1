subroutine s(n,a,w)
integer a(*),w
do i=1,n
w=i
a(i)=w
end do
end
program p
integer a(50),w
call s(0,a,5)
call s(50,a,w)
print *,w,sum(a)
end
